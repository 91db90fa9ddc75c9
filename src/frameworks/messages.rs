//! Texts that a function shows: toasts, and the messages of failed validation.

use crate::eval::{Arguments, Evaluator, Foreign, Framework, Import, Scope, Sink, Value};
use crate::ir::CHILDREN;
use crate::project::{Conventions, Signs};

/// By module, the exports that show what they and their methods are called with.
const TOASTS: [(&str, &[&str]); 19] = [
    ("sonner", &["toast"]),
    ("vue-sonner", &["toast"]),
    ("svelte-sonner", &["toast"]),
    ("react-hot-toast", &["toast", "default"]),
    ("svelte-french-toast", &["toast", "default"]),
    ("react-toastify", &["toast"]),
    ("vue3-toastify", &["toast"]),
    ("vue-toastification", &["useToast"]),
    ("notistack", &["enqueueSnackbar", "useSnackbar"]),
    ("sweetalert2", &["default"]),
    ("antd", &["message", "notification", "Modal"]),
    ("ant-design-vue", &["message", "notification", "Modal"]),
    ("@arco-design/web-vue", &["Message", "Notification", "Modal"]),
    ("@arco-design/web-react", &["Message", "Notification", "Modal"]),
    ("element-plus", &["ElMessage", "ElMessageBox", "ElNotification"]),
    ("element-ui", &["Message", "MessageBox", "Notification"]),
    ("@mantine/notifications", &["notifications", "showNotification"]),
    ("@chakra-ui/react", &["useToast"]),
    ("primevue/usetoast", &["useToast"]),
];

/// What Element and Ant Design add to every Vue instance for the same job.
const INSTANCE_TOASTS: [&str; 5] = ["$message", "$notify", "$notification", "$alert", "$confirm"];

pub(super) struct Toasts;

impl Conventions for Toasts {
    fn signs(&self) -> Signs {
        let packages = &["element-ui", "element-plus", "ant-design-vue", "@arco-design/web-vue"];
        Signs { packages, ..Signs::NONE }
    }
}

impl Framework for Toasts {
    fn modules(&self) -> &'static [&'static str] {
        const MODULES: [&str; TOASTS.len()] = super::first_column(&TOASTS);
        &MODULES
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (_, exports) = TOASTS.iter().find(|(module, _)| *module == callee.package)?;
        exports.contains(&callee.root()).then_some(())?;
        arguments.0.iter().for_each(|message| vm.announce(*message));
        Some(vm.result_of(callee, Arguments(&[])))
    }

    fn global<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        name: &'a str,
        _: &'a Scope<'a>,
    ) -> Option<Value<'a>> {
        INSTANCE_TOASTS.contains(&name).then(|| vm.foreign("element-ui", "Message", &[]))
    }
}

/// A schema's checks, by the place of their message among their arguments.
const CHECKS: [(usize, &[&str]); 2] = [
    (
        0,
        &[
            "string",
            "number",
            "boolean",
            "date",
            "email",
            "url",
            "uuid",
            "nonempty",
            "required",
            "int",
            "integer",
            "positive",
            "typeError",
        ],
    ),
    (
        1,
        &[
            "min",
            "max",
            "length",
            "regex",
            "matches",
            "refine",
            "gt",
            "gte",
            "lt",
            "lte",
            "oneOf",
            "minLength",
            "maxLength",
        ],
    ),
];

/// The options that hold a check's message.
const MESSAGE_OPTIONS: [&str; 4] = ["message", "error", "required_error", "invalid_type_error"];

/// A message of a schema or a form is raised as an error is, and a form's errors may be any of them.
pub(super) struct Validation;

impl Conventions for Validation {}

impl Framework for Validation {
    fn modules(&self) -> &'static [&'static str] {
        &["zod", "zod/v4", "yup", "react-hook-form", "formik"]
    }

    fn export<'a>(&self, vm: &mut Evaluator<'a>, import: Import<'a>) -> Option<Value<'a>> {
        Some(match (import.module, import.name) {
            ("react-hook-form", "useForm" | "useFormContext") => vm.native(form),
            ("formik", "useFormik" | "useFormikContext") => vm.native(formik),
            ("formik", "Formik") => vm.native(|vm, arguments| {
                let (children, state) =
                    (vm.member(arguments.at(0), CHILDREN), formik(vm, arguments));
                vm.made(children, &[state])
            }),
            ("formik", "Form") => vm.element_like("form"),
            _ => return None,
        })
    }

    fn call<'a>(
        &self,
        vm: &mut Evaluator<'a>,
        callee: &'a Foreign<'a>,
        arguments: Arguments<'a>,
    ) -> Option<Value<'a>> {
        let (place, _) = CHECKS.iter().find(|(_, checks)| checks.contains(&callee.name))?;
        arguments.0.iter().take(*place).for_each(|bound| vm.note_sink(*bound, Sink::Logic));
        raise_message(vm, arguments.at(*place));
        Some(vm.result_of(callee, Arguments(&[])))
    }
}

fn raise_message<'a>(vm: &mut Evaluator<'a>, message: Value<'a>) {
    match vm.force(message) {
        options @ Value::Object(_) => {
            if let Some(message) = MESSAGE_OPTIONS.iter().find_map(|name| vm.get(options, name)) {
                vm.raise(message);
            }
        }
        text => _ = vm.raise(text),
    }
}

/// React Hook Form's state. The values that it starts with are submitted.
fn form<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    vm.note_sink(arguments.at(0), Sink::Value);
    let register = vm.native(|vm, arguments| {
        vm.note_sink(arguments.at(0), Sink::Name);
        for (rule, _) in vm.fields(arguments.at(1)).known {
            if rule.name == "required" || matches!(vm.force(rule.value), Value::Object(_)) {
                raise_message(vm, rule.value);
            }
        }
        Value::State
    });
    let errors = vm.lazy(|vm| {
        let error = vm.caught();
        vm.any_field(error)
    });
    let state = vm.extended(Value::State, &[("errors", errors)]);
    vm.extended(Value::UNKNOWN, &[("formState", state), ("register", register)])
}

/// Formik's state, whose errors are bare messages.
fn formik<'a>(vm: &mut Evaluator<'a>, arguments: Arguments<'a>) -> Value<'a> {
    let options = arguments.at(0);
    let values = vm.member(options, "initialValues");
    vm.note_sink(values, Sink::Value);
    let errors = vm.lazy(move |vm| {
        let error = vm.caught();
        let raised = vm.member(error, "message");
        let validate = vm.get(options, "validate");
        let own = validate.map(|validate| vm.call(validate, &[Value::UNKNOWN]));
        let raised = vm.any_field(raised);
        vm.either(own.into_iter().chain([raised]))
    });
    vm.extended(Value::UNKNOWN, &[("errors", errors)])
}
