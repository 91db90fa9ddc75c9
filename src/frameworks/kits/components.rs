//! What components do besides showing their children and captions, by their whole names.

use crate::eval::Facts;

/// Some names, with spaces between them and without a kit's prefix. `Tab.Panel` is `TabPanel`.
pub(super) type Row = (&'static str, Facts);

const PLAIN: Facts = Facts::PLAIN;
pub(super) const BOX: Facts = Facts { tag: Some("div"), is_box: true, ..PLAIN };

/// What the kits in the table agree on.
pub(super) const ANY_KIT: &[Row] = &[
    ("Row", Facts { class_word: Some("row"), ..BOX }),
    ("Col", Facts { class_word: Some("col"), ..BOX }),
    ("Container Box Flex Stack HStack VStack Center SimpleGrid Paper", BOX),
    (
        "Card CardGroup CardDeck CardColumns CardBody Alert Space InputGroup ButtonGroup",
        Facts { tag: Some("div"), ..PLAIN },
    ),
    (
        "Button Btn IconButton",
        Facts { tag: Some("button"), describes: &["title"], is_button: true, ..PLAIN },
    ),
    (
        "Table DataTable DataGrid DataTableServer ProTable",
        Facts { records: &["data", "dataSource", "items", "rows", "value"], ..PLAIN },
    ),
    ("Descriptions", Facts { records: &["data", "items"], ..PLAIN }),
    ("Statistic Stat Badge Chip Tag", Facts { shows: &["value"], ..PLAIN }),
    ("User Persona", Facts { shows: &["name"], ..PLAIN }),
    ("Avatar", Facts { describes: &["name"], ..PLAIN }),
    (
        "Select Combobox Autocomplete Cascader TreeSelect Dropdown",
        Facts { shows: &["placeholder"], leaves: true, ..PLAIN },
    ),
    ("SelectValue Value", Facts { shows: &["placeholder"], ..PLAIN }),
];

/// What such a name warns of in any package. None of it makes a text an origin by itself.
pub(super) const ANY_PACKAGE: &[Row] = &[
    ("Button Btn IconButton", Facts { describes: &["title"], is_button: true, ..PLAIN }),
    ("Link", Facts { describes: &["title"], ..PLAIN }),
    ("Option SelectOption ListboxOption ComboboxOption", Facts { submits: &["children"], ..PLAIN }),
    (
        "Icon Image Img AvatarImage FontAwesomeIcon",
        Facts { is_mute: true, describes: &["title"], ..PLAIN },
    ),
    (
        "Tabs Tab TabList TabGroup TabPane TabPanel TabPanels TabItem TabContent TabsContent TabView \
         TabsWindow TabsWindowItem Window WindowItem Steps Step Stepper StepContent Collapse \
         CollapseItem CollapsePanel Carousel CarouselItem Slider Slide Swiper SwiperSlide Splide \
         SplideSlide Switch Case Match Wizard",
        Facts { chooses: true, ..PLAIN },
    ),
    (
        "Portal Overlay Dialog DialogPortal DialogContent AlertDialog AlertDialogPortal Modal Drawer \
         DrawerPortal Sheet Popover PopoverPortal PopoverContent Popconfirm Popup Tooltip \
         TooltipPortal TooltipContent Menu MenuItems MenuDropdown ContextMenu Dropdown DropdownMenu \
         DropdownMenuPortal Select SelectPortal Toast Snackbar Teleport",
        Facts { leaves: true, ..PLAIN },
    ),
];
