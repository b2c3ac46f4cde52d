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
        match token {
            Token::EntityDeclaration {
                name,
                definition: EntityDefinition::EntityValue(value),
                ..
            } => {
                check_depth(text, Tokenizer::from_fragment(text, value.range()))?;
                entities.entry(name.as_str()).or_insert(value.as_str());
            }
            Token::ElementStart { span, .. } => {
                body = &text[span.start()..];
                break;
            }
            _ => {}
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
        let help = "save it as plain SVG, which has none";
        return Err(Diagnostic::new(DiagnosticKind::Unreadable, Span::whole(""), message, help));
    }
    Ok(())
}

/// The parser proper is recursive.
fn check_depth(text: &str, tokens: Tokenizer) -> Result<(), Diagnostic> {
    let mut depth = 0;
    for token in tokens.map_while(Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, span } if depth == DEPTH_LIMIT => {
                let message = format!("elements may be nested at most {DEPTH_LIMIT} deep");
                let span = Span::new(text, span.range());
                return Err(Diagnostic::new(
                    DiagnosticKind::Unreadable,
                    span,
                    message,
                    "ungroup some",
                ));
            }
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth -= depth.min(1),
            _ => {}
        }
    }
    Ok(())
}

/// How many bytes the entities that are named in `text` stand for.
fn expansion(text: &str, sizes: &HashMap<&str, usize>) -> usize {
    let named = text.split('&').skip(1).filter_map(|rest| sizes.get(rest.split_once(';')?.0));
    named.fold(0, |total, &size| total.saturating_add(size))
}
