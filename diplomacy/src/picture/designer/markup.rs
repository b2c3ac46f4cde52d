//! The limits that must hold before an XML parser reads a file: on nesting, and on what entities add.

use std::collections::HashMap;

use boardjudge_kernel::{Diagnostic, DiagnosticKind, Span};
use xmlparser::{ElementEnd, EntityDefinition, Token, Tokenizer};

const DEPTH_LIMIT: usize = 128;
/// The most bytes that a file's entities may stand for, in all.
const EXPANSION_LIMIT: usize = 16 << 20;
/// The parser follows entities within entities this deep.
const ENTITY_DEPTH: usize = 10;

pub(super) fn check(text: &str) -> Result<(), Diagnostic> {
    check_depth(text, Tokenizer::from(text))?;
    let mut entities = HashMap::new();
    let mut body = text;
    for token in Tokenizer::from(text).map_while(Result::ok) {
        if let Token::EntityDeclaration { name, definition, .. } = token
            && let EntityDefinition::EntityValue(value) = definition
        {
            check_depth(text, Tokenizer::from_fragment(text, value.range()))?;
            entities.entry(name.as_str()).or_insert(value.as_str());
        } else if let Token::ElementStart { span, .. } = token {
            body = &text[span.start()..];
            break;
        }
    }

    // Each round takes in one more level of entities within entities.
    let mut sizes = HashMap::new();
    for _ in 0..=ENTITY_DEPTH {
        let size = |value: &str| value.len().saturating_add(expansion(value, &sizes));
        sizes = entities.iter().map(|(&name, value)| (name, size(value))).collect();
    }
    if expansion(body, &sizes) > EXPANSION_LIMIT {
        let message = "a map's entities may stand for at most 16 MB in all";
        return Err(unreadable(Span::whole(""), message, "save it as plain SVG, which has none"));
    }
    Ok(())
}

pub(super) fn unreadable(span: Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(DiagnosticKind::Unreadable, span, message, help)
}

/// Limits nesting, because the XML parser is recursive and could overflow the stack.
fn check_depth(text: &str, tokens: Tokenizer) -> Result<(), Diagnostic> {
    let mut depth = 0_usize;
    for token in tokens.map_while(Result::ok) {
        let Token::ElementEnd { end, span } = token else { continue };
        match end {
            ElementEnd::Open if depth == DEPTH_LIMIT => {
                let message = format!("elements may be nested at most {DEPTH_LIMIT} deep");
                return Err(unreadable(Span::new(text, span.range()), &message, "ungroup some"));
            }
            ElementEnd::Open => depth += 1,
            ElementEnd::Close(..) => depth = depth.saturating_sub(1),
            ElementEnd::Empty => {}
        }
    }
    Ok(())
}

/// How many bytes the entities that are named in `text` stand for.
fn expansion(text: &str, sizes: &HashMap<&str, usize>) -> usize {
    let named = text.split('&').skip(1).filter_map(|rest| sizes.get(rest.split_once(';')?.0));
    named.fold(0, |total, &size| total.saturating_add(size))
}
