//! Lets the overlay in under a content security policy, and nothing else.

/// The directives that the overlay needs, each with those that stand in for it, nearest first.
const NEEDED: [&[&str]; 4] = [
    &["script-src-elem"],
    &["script-src", "default-src"],
    &["connect-src", "default-src"],
    &["frame-src", "child-src", "default-src"],
];

/// What is added to a policy.
#[derive(Clone)]
pub(super) struct Permit {
    /// The address below which the overlay's files and routes are.
    pub prefix: String,
    pub nonce: String,
}

impl Permit {
    /// `policies` may be a list, of which each must allow a load.
    pub fn widen(&self, policies: &str) -> String {
        policies.split(',').map(|policy| self.widen_one(policy)).collect::<Vec<_>>().join(", ")
    }

    fn widen_one(&self, policy: &str) -> String {
        let directives = policy.split(';').filter_map(|directive| {
            let mut words = directive.split_ascii_whitespace();
            Some((words.next()?.to_ascii_lowercase(), words.map(str::to_owned).collect()))
        });
        let mut directives: Vec<(String, Vec<String>)> = directives.collect();
        for names in NEEDED {
            let named = |name: &&str| directives.iter().find(|(own, _)| own == name);
            let Some((_, sources)) = names.iter().find_map(named) else { continue };
            let mut sources = sources.clone();
            sources.retain(|source| !source.eq_ignore_ascii_case("'none'"));
            sources.push(self.source_for(names[0], &sources));
            directives.retain(|(name, _)| name != names[0]);
            directives.push((names[0].to_owned(), sources));
        }
        let spelled =
            directives.into_iter().map(|(name, sources)| [vec![name], sources].concat().join(" "));
        spelled.collect::<Vec<_>>().join("; ")
    }

    fn source_for(&self, directive: &str, sources: &[String]) -> String {
        // `'strict-dynamic'` turns addresses off, and a nonce would turn `'unsafe-inline'` off.
        let is_strict =
            sources.iter().any(|source| source.eq_ignore_ascii_case("'strict-dynamic'"));
        match directive {
            // A trial looks at the page in a frame.
            "frame-src" => "'self'".to_owned(),
            "script-src" | "script-src-elem" if is_strict => format!("'nonce-{}'", self.nonce),
            _ => self.prefix.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_gains_only_what_the_overlay_needs() {
        let permit = Permit { prefix: "OWN".into(), nonce: "N".into() };
        for (policy, widened) in [
            (
                "img-src 'none'; upgrade-insecure-requests",
                "img-src 'none'; upgrade-insecure-requests",
            ),
            ("script-src 'unsafe-inline'", "script-src 'unsafe-inline' OWN"),
            (
                "Script-Src 'nonce-a' 'strict-dynamic';",
                "script-src 'nonce-a' 'strict-dynamic' 'nonce-N'",
            ),
            ("connect-src a, connect-src b", "connect-src a OWN, connect-src b OWN"),
            (
                "default-src 'none'",
                "default-src 'none'; script-src OWN; connect-src OWN; frame-src 'self'",
            ),
        ] {
            assert_eq!(permit.widen(policy), widened);
        }
    }
}
