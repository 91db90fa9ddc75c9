//! The options by which a person says which text is meant, with no browser.

use std::path::Path;

use serde_json::json;

use crate::error::Error;
use crate::impeccable::{self, Batch};
use crate::partial;
use crate::place::Place;
use crate::project::Project;
use crate::refusal::Refusal;
use crate::request::{Asked, Request};

#[derive(clap::Args)]
#[group(id = "placing", multiple = true)]
pub(super) struct Placing {
    /// The page's URL or path
    #[arg(long, value_name = "URL")]
    page: Option<String>,
    /// The text's element: tags, ids, classes and :nth-of-type(), joined by spaces or >.
    /// Or head>title, or head>meta[name=description]
    #[arg(long, value_name = "SELECTOR", value_parser = impeccable::check_selector)]
    pub at: Option<String>,
    /// The attribute that holds the text: placeholder, alt, title, aria-label or value
    #[arg(long, value_name = "NAME")]
    attribute: Option<String>,
    /// The one that is meant, of the places that a refusal listed
    #[arg(long = "in", value_name = "FILE:LINE", value_parser = Place::parse)]
    chosen: Option<Place>,
}

impl Placing {
    /// The request of one edit. Where `old` is a part of one text, that text is retyped.
    pub fn request(&self, project: &mut Project, old: &str, new: &str) -> Result<Request, Error> {
        let request = self.literally(project.root(), old, new)?;
        let Some(op) = request.ops().next() else { return Ok(request) };
        match partial::widened(project, op.clone())? {
            Ok(whole) if whole.old == op.old => Ok(request),
            Ok(whole) => {
                let (page, at) = (self.page.clone(), self.at.clone());
                let wider =
                    Self { page, at, attribute: self.attribute.clone(), chosen: whole.chosen };
                wider.literally(project.root(), &whole.old, &whole.new)
            }
            Err(refusal) => Ok(refused(request, refusal)),
        }
    }

    /// The request of one edit of the whole text `old`: by way of JSON, which a fallback is shown.
    pub fn literally(&self, root: &Path, old: &str, new: &str) -> Result<Request, Error> {
        let selector = self.at.as_deref().unwrap_or_default();
        let mut op = json!({ "originalText": old, "newText": new, "selector": selector });
        if let Some(name) = &self.attribute {
            op["attribute"] = json!(name);
        }
        if let Some(place) = &self.chosen {
            op["chosen"] = json!(place);
        }
        let entry = json!({ "id": "edit", "pageUrl": self.page, "ops": [op] });
        Ok(Batch::from_value(json!({ "entries": [entry] }))?.request(root))
    }
}

fn refused(mut request: Request, refusal: Refusal) -> Request {
    for asked in request.entries.iter_mut().flat_map(|entry| &mut entry.ops) {
        *asked = Asked::new(&asked.old, &asked.new, asked.identity.clone(), Err(refusal.clone()));
    }
    request
}

pub(super) fn not_blank(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is blank") } else { Ok(text.to_owned()) }
}
