//! The packages that are kits, sets of icons, or providers.

use super::components::{BOX, Row};
use crate::eval::Facts;

pub(super) struct Kit {
    pub packages: &'static [&'static str],
    /// Starts each of its tags, in lower case.
    pub prefix: &'static str,
    /// Whether its exports have the prefix too, as `ElButton` has.
    pub exports_prefix: bool,
    /// Where it differs from other kits.
    pub rows: &'static [Row],
}

const fn kit(packages: &'static [&'static str], prefix: &'static str) -> Kit {
    Kit { packages, prefix, exports_prefix: true, rows: &[] }
}

/// A kit whose tags have a prefix only where they are registered for all templates.
const fn unprefixed(packages: &'static [&'static str], prefix: &'static str) -> Kit {
    Kit { exports_prefix: false, ..kit(packages, prefix) }
}

const PLAIN: Facts = Facts::PLAIN;

pub(super) const KITS: &[Kit] = &[
    kit(&["antd", "@ant-design/pro-components", "@arco-design/web-react", "@douyinfe/semi-ui"], ""),
    unprefixed(&["ant-design-vue", "@arco-design/web-vue"], "a"),
    Kit {
        rows: &[
            ("Typography", Facts { tags: TYPOGRAPHY, ..PLAIN }),
            ("Grid Grid2 Card CardContent CardActions", BOX),
        ],
        ..kit(
            &["@mui/material", "@mui/joy", "@mui/lab", "@mui/x-data-grid", "@material-ui/core"],
            "",
        )
    },
    kit(&["@mantine/core", "@chakra-ui/react", "@heroui/react", "@nextui-org/react"], ""),
    kit(
        &[
            "react-bootstrap",
            "reactstrap",
            "semantic-ui-react",
            "rsuite",
            "@fluentui/react-components",
        ],
        "",
    ),
    kit(&["primereact", "primevue", "@tremor/react"], ""),
    Kit {
        rows: &[("FooterBrand", Facts { shows: &["name"], ..PLAIN })],
        ..kit(&["flowbite-react", "flowbite-svelte"], "")
    },
    kit(
        &[
            "@headlessui/react",
            "@headlessui/vue",
            "radix-ui",
            "@radix-ui/themes",
            "@radix-ui/react-select",
        ],
        "",
    ),
    kit(
        &["radix-vue", "reka-ui", "bits-ui", "@base-ui-components/react", "react-aria-components"],
        "",
    ),
    Kit {
        rows: &[
            ("Radio RadioButton Checkbox CheckboxButton", Facts { submits: &["label"], ..PLAIN }),
            ("Container", Facts { tag: Some("section"), ..BOX }),
        ],
        ..kit(&["element-plus", "element-ui"], "el")
    },
    kit(&["vuetify", "vuetify-nuxt-module", "@nuxtjs/vuetify"], "v"),
    Kit {
        rows: &[("RenderFunction", Facts { records: &["contentToRender"], ..PLAIN })],
        ..kit(&["@coreui/vue", "@coreui/react"], "c")
    },
    kit(&["bootstrap-vue", "bootstrap-vue-next", "buefy"], "b"),
    kit(&["naive-ui"], "n"),
    kit(&["quasar"], "q"),
    kit(&["@nuxt/ui", "@nuxt/ui-pro"], "u"),
    unprefixed(&["tdesign-vue-next", "tdesign-react"], "t"),
    Kit { rows: &[("Cell", Facts { shows: &["value"], ..PLAIN })], ..unprefixed(&["vant"], "van") },
    Kit {
        rows: &[("CommandItem", Facts { submits: &["children"], ..PLAIN })],
        ..kit(&["cmdk"], "")
    },
    Kit {
        rows: &[("ClerkProvider", Facts { records: &["localization"], ..PLAIN })],
        ..kit(&["@clerk/nextjs", "@clerk/clerk-react"], "")
    },
];

/// The element that each `variant` of MUI's `Typography` makes.
const TYPOGRAPHY: &[(&str, &str)] = &[
    ("h1", "h1"),
    ("h2", "h2"),
    ("h3", "h3"),
    ("h4", "h4"),
    ("h5", "h5"),
    ("h6", "h6"),
    ("subtitle1", "h6"),
    ("subtitle2", "h6"),
    ("body1", "p"),
    ("body2", "p"),
];

/// Each export is one `svg`.
pub(super) const ICONS: [&str; 16] = [
    "lucide-react",
    "lucide-vue-next",
    "lucide-svelte",
    "lucide-preact",
    "@lucide/svelte",
    "@lucide/astro",
    "react-icons",
    "react-feather",
    "@heroicons/react",
    "@heroicons/vue",
    "@tabler/icons-react",
    "@tabler/icons-vue",
    "@radix-ui/react-icons",
    "@phosphor-icons/react",
    "@mui/icons-material",
    "@remixicon/react",
];

/// By package, the components that add nothing to the page but their children.
pub(super) const PROVIDERS: [(&str, &str); 22] = [
    ("@apollo/client", "ApolloProvider"),
    ("@emotion/react", "ThemeProvider CacheProvider"),
    ("@mantine/core", "MantineProvider"),
    ("@mui/material", "ThemeProvider StyledEngineProvider"),
    ("@radix-ui/react-tooltip", "Provider TooltipProvider"),
    ("@radix-ui/react-toast", "Provider ToastProvider"),
    ("@tanstack/react-query", "QueryClientProvider HydrationBoundary"),
    ("@chakra-ui/react", "ChakraProvider"),
    ("antd", "ConfigProvider"),
    ("framer-motion", "AnimatePresence LazyMotion MotionConfig LayoutGroup"),
    ("motion", "AnimatePresence LazyMotion MotionConfig LayoutGroup"),
    ("jotai", "Provider"),
    ("next-auth", "SessionProvider"),
    ("next-intl", "NextIntlClientProvider"),
    ("next-themes", "ThemeProvider"),
    ("nuqs", "NuqsAdapter"),
    ("react-error-boundary", "ErrorBoundary"),
    ("react-helmet-async", "HelmetProvider"),
    ("react-hook-form", "FormProvider"),
    ("react-redux", "Provider"),
    ("styled-components", "ThemeProvider"),
    ("swr", "SWRConfig"),
];
