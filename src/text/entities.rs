//! Character references.

/// The 253 names that JSX knows: HTML 4's, and `apos`.
const JSX_NAMES: &str = "\
    AElig Aacute Acirc Agrave Alpha Aring Atilde Auml Beta Ccedil Chi Dagger Delta ETH Eacute \
    Ecirc Egrave Epsilon Eta Euml Gamma Iacute Icirc Igrave Iota Iuml Kappa Lambda Mu Ntilde Nu \
    OElig Oacute Ocirc Ograve Omega Omicron Oslash Otilde Ouml Phi Pi Prime Psi Rho Scaron Sigma \
    THORN Tau Theta Uacute Ucirc Ugrave Upsilon Uuml Xi Yacute Yuml Zeta aacute acirc acute \
    aelig agrave alefsym alpha amp and ang apos aring asymp atilde auml bdquo beta brvbar bull \
    cap ccedil cedil cent chi circ clubs cong copy crarr cup curren dArr dagger darr deg delta \
    diams divide eacute ecirc egrave empty emsp ensp epsilon equiv eta eth euml euro exist fnof \
    forall frac12 frac14 frac34 frasl gamma ge gt hArr harr hearts hellip iacute icirc iexcl \
    igrave image infin int iota iquest isin iuml kappa lArr lambda lang laquo larr lceil ldquo \
    le lfloor lowast loz lrm lsaquo lsquo lt macr mdash micro middot minus mu nabla nbsp ndash \
    ne ni not notin nsub ntilde nu oacute ocirc oelig ograve oline omega omicron oplus or ordf \
    ordm oslash otilde otimes ouml para part permil perp phi pi piv plusmn pound prime prod prop \
    psi quot rArr radic rang raquo rarr rceil rdquo real reg rfloor rho rlm rsaquo rsquo sbquo \
    scaron sdot sect shy sigma sigmaf sim spades sub sube sum sup sup1 sup2 sup3 supe szlig tau \
    there4 theta thetasym thinsp thorn tilde times trade uArr uacute uarr ucirc ugrave uml upsih \
    upsilon uuml weierp xi yacute yen yuml zeta zwj zwnj";

/// Which references a place knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entities {
    Text,
    Attribute,
    Jsx,
}

/// The length and the meaning of the reference that `raw` starts with.
pub(super) fn leading(raw: &str, entities: Entities) -> Option<(usize, String)> {
    let name = raw.strip_prefix('&')?;
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let name = &name[..name.bytes().take(40).take_while(is_name).count()];
    let next = raw.as_bytes().get(name.len() + 1).copied();
    // An attribute's `&copy=1` is no reference, so the `=` must be seen.
    let written = &raw[..name.len() + 1 + usize::from(matches!(next, Some(b';' | b'=')))];
    let meaning = match entities {
        Entities::Text => htmlize::unescape(written),
        Entities::Attribute => htmlize::unescape_attribute(written),
        Entities::Jsx if next != Some(b';') => return None,
        Entities::Jsx if name.starts_with('#') => htmlize::unescape(written),
        Entities::Jsx if JSX_NAMES.split(' ').any(|known| known == name) => {
            htmlize::unescape(written)
        }
        Entities::Jsx => return None,
    };
    if meaning == written {
        return None;
    }
    // A legacy name ends early, as in `&notit;`, and the rest is ordinary text.
    let rest = written.bytes().rev().zip(meaning.bytes().rev()).take_while(|(a, b)| a == b);
    let rest = rest.count().min(meaning.len().saturating_sub(1));
    Some((written.len() - rest, meaning.get(..meaning.len() - rest)?.to_owned()))
}
