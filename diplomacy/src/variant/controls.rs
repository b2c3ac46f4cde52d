//! Control characters in a variant's names. They are never shown, and their author should know.

use boardjudge_kernel::text::is_screen_control;
use boardjudge_kernel::variant::Sources;

use super::file::VariantFile;

pub(super) fn check(file: &VariantFile, sources: &Sources) {
    let mut texts = vec![&file.name];
    texts.extend(file.aliases.iter().chain(&file.designer).chain(&file.extends).chain(&file.map));
    for power in &file.powers {
        texts.push(&power.name);
        texts.extend(power.adjective.iter().chain(power.aliases.iter().flatten()));
    }
    for province in &file.provinces {
        texts.extend(province.name.iter().chain(&province.old_code));
        texts.extend(province.aliases.iter().flatten());
    }
    texts.extend(file.restrictions.iter().map(|restriction| &restriction.rule));

    for text in texts {
        // A long text may well go on in the next line.
        if let Some(control) = text.chars().find(|&c| is_screen_control(c) && !c.is_whitespace()) {
            sources.fault(
                text,
                format!("has the control character U+{:04X}", u32::from(control)),
                "take it out; the name is shown without it",
            );
        }
    }
}
