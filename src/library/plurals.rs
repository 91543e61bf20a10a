//! English plurals, so that `add 3 wolves` finds "Wolf".

/// Each plural suffix, with the suffix that replaces it in the singular.
const PLURAL_SUFFIXES: [(&str, &str); 7] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    ("men", "man"),
    ("i", "us"),
];

/// Returns every string of which `word` could be the plural. Most are not real words: "wolves"
/// gives "wolve", "wolv", "wolf" and "wolfe".
pub(super) fn list_singular_forms(word: &str) -> impl Iterator<Item = String> {
    PLURAL_SUFFIXES
        .iter()
        .filter_map(|(plural_suffix, singular_suffix)| {
            let stem = word.strip_suffix(plural_suffix)?;
            Some(format!("{stem}{singular_suffix}"))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singular_forms_include_the_real_singular() {
        for (plural, expected) in [
            ("orcs", "orc"),
            ("liches", "lich"),
            ("harpies", "harpy"),
            ("wolves", "wolf"),
            ("knives", "knife"),
            ("spearmen", "spearman"),
            ("magi", "magus"),
        ] {
            let forms: Vec<String> = list_singular_forms(plural).collect();
            assert!(forms.iter().any(|form| form == expected), "{forms:?}");
        }
    }
}
