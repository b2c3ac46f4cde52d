//! `--brief` and `--split`, which fit a report to where it is posted.

use boardjudge_kernel::text::MessageLimit;
use clap::Args;

use crate::session::Detail;

#[derive(Debug, Args)]
pub(crate) struct PostingArgs {
    /// Report in short: the scores and the changes first, and no reasons or position
    #[arg(long)]
    brief: bool,

    #[command(flatten)]
    pub split: SplitArgs,
}

impl PostingArgs {
    pub fn detail(&self) -> Detail {
        if self.brief { Detail::Brief } else { Detail::Full }
    }
}

#[derive(Debug, Args)]
pub(crate) struct SplitArgs {
    /// Split the text between powers, into parts of at most N characters [default: Discord's 2000]
    #[arg(long, value_name = "N", value_parser = message_limit)]
    split: Option<Option<MessageLimit>>,
}

impl SplitArgs {
    /// The text's parts, if any are asked for.
    pub fn parts(&self, text: &str) -> Option<Vec<String>> {
        let limit = self.split?.unwrap_or_default();
        Some(limit.split(text).into_iter().map(str::to_owned).collect())
    }

    /// The text for the terminal. If it has several parts, each is under a line that numbers it.
    pub fn marked(&self, text: &str) -> String {
        let Some(parts) = self.parts(text).filter(|parts| parts.len() > 1) else {
            return text.to_owned();
        };
        let mut marked = String::new();
        for (part, number) in parts.iter().zip(1..) {
            marked += &format!("--- part {number} of {} ---\n{}\n", parts.len(), part.trim_end());
        }
        marked
    }
}

fn message_limit(text: &str) -> Result<MessageLimit, String> {
    let no_number = |_| "give a number of characters, or put --split after the file".to_owned();
    MessageLimit::new(text.parse().map_err(no_number)?).map_err(|error| error.to_string())
}
