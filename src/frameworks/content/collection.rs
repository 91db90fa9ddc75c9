//! The entries of a folder of content.

use super::paths::is_content;
use crate::eval::{Evaluator, Value};
use crate::ir::{FRONT_MATTER, FileId};

pub(super) struct Entry<'a> {
    pub file: FileId,
    /// Its path from the folder, without the extension.
    pub name: &'a str,
    /// Its front matter, or all of a data file.
    pub data: Value<'a>,
}

/// The documents and data files below `folder`, which code that holds the word `reader` gets.
pub(super) fn entries<'a>(vm: &Evaluator<'a>, folder: &str, reader: &str) -> Vec<Entry<'a>> {
    let project = vm.world.project;
    let entry = |(file, path): (FileId, &'a str)| {
        project.note_reader(file, reader);
        let name = &path[folder.len()..];
        Entry {
            file,
            name: name.rsplit_once('.').map_or(name, |(stem, _)| stem),
            data: data(vm, file),
        }
    };
    project.under(folder).filter(|(_, path)| is_content(path)).map(entry).collect()
}

pub(super) fn data<'a>(vm: &Evaluator<'a>, file: FileId) -> Value<'a> {
    vm.lazy(move |vm| {
        let is_data = vm.world.project.language(file).is_data();
        vm.member(Value::Module(file), if is_data { "default" } else { FRONT_MATTER })
    })
}

/// Lets an exploration of `file` go on to the code that holds `reader`, if it lies in `folder`.
pub(super) fn share(vm: &mut Evaluator, file: FileId, folder: &str, reader: &str) {
    let path = vm.world.project.path(file);
    if is_content(path) && (path.starts_with(folder) || path.contains(&format!("/{folder}"))) {
        vm.share(file, reader);
    }
}
