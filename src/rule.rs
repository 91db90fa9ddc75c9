//! The rules that a refusal or an explanation can cite. `rules/` has a page for each of the 22.

use serde::{Serialize, Serializer};

/// The numbers are Impeccable's, so that users can quote them. JSON has the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    WeighEvidence = 4,
    LeafOnly = 5,
    PageIsNotSource = 6,
    MixedContent = 7,
    EditTheData = 8,
    LookupKeys = 9,
    EqualKeys = 10,
    ExactText = 12,
    KeepTypes = 13,
    NumbersInUse = 14,
    CurrentSource = 15,
    JsxExpressions = 16,
    SafeSpelling = 17,
    NumericLookingText = 18,
    NumberToWords = 19,
    BackToNumber = 20,
    BroadDependencies = 21,
    NoScaffolding = 22,
}

impl Rule {
    pub fn number(self) -> u8 {
        self as u8
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}
