//! Dependency files, in the part of Make's syntax that Ninja reads too.

use anyhow::{Result, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn escaped(path: &Path) -> Result<String> {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Make would read these as commands, assignments or patterns, and has no escape that Ninja shares.
    if let Some(bad) = text.chars().find(|&c| c.is_control() || ";=|%*?\\\"<>`".contains(c)) {
        bail!(
            "a depfile cannot name {text:?}, because Make would not read {bad:?} as text; rename it"
        );
    }
    let text = text.strip_prefix("./").unwrap_or(&text);
    Ok(text.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#").replace(':', "\\:"))
}

/// Each input is also a target of its own, so that deleting one does not stop Make.
pub fn depfile(rules: &[(PathBuf, Vec<PathBuf>)]) -> Result<String> {
    let mut text = String::new();
    let mut all = BTreeSet::new();
    for (target, inputs) in rules {
        let inputs = inputs.iter().map(|input| escaped(input)).collect::<Result<Vec<_>>>()?;
        text += &format!("{}: {}\n", escaped(target)?, inputs.join(" "));
        all.extend(inputs);
    }
    Ok(all.iter().fold(text, |text, input| text + input + ":\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_or_are_refused() {
        let rule = |input: &str| depfile(&[("out/a b".into(), vec![input.into()])]);
        assert_eq!(rule("./$(x)#1.png").unwrap(), "out/a\\ b: $$(x)\\#1.png\n$$(x)\\#1.png:\n");
        assert!(["a;touch b", "a\nb", "a=b", "%"].iter().all(|name| rule(name).is_err()));
    }
}
