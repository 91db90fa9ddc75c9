//! A route's `name` is a key: links, pushes and guards find the route by it.

use crate::eval::World;
use crate::ir::{Expr, Literal, Site};

/// All that an object has which only says where to go.
const LOCATION: [&str; 7] = ["name", "params", "query", "hash", "replace", "state", "force"];

/// If `name` is a route's, a place where the app may use it as a key.
pub(super) fn use_as_key(world: World, name: &Literal) -> Option<Site> {
    let is_route = |expr: &Expr| {
        expr.field("path").is_some()
            && expr.field("name").is_some_and(|own| own.site.contains(name.site))
    };
    (name.key.as_deref() == Some("name")).then_some(())?;
    let mut is_of_route = false;
    world.module(name.site.file)?.walk(&mut |expr| is_of_route |= is_route(expr));
    is_of_route.then_some(())?;

    let project = world.project;
    let mut files = project.mentioning(&name.value);
    files.retain(|file| {
        project.package_of(*file) == project.package_of(name.site.file)
            && !project.language(*file).is_data()
    });
    let mut found = None;
    for module in files.into_iter().filter_map(|file| world.module(file)) {
        module.walk(&mut |expr| {
            let is_location = expr
                .properties()
                .iter()
                .all(|own| own.name().is_some_and(|own| LOCATION.contains(&own)));
            let target = expr.field("name").filter(|_| is_location).and_then(Expr::as_text);
            // One that is no field's value nor markup is compared, listed or handed on.
            let loose = expr.as_text().filter(|text| text.key.is_none() && !text.is_markup());
            let key = target.or(loose).filter(|key| key.value == name.value);
            found = found.or(key.map(|key| key.site));
        });
    }
    found
}
