//! A course agent that answers with recorded Python values.

use boardjudge_monopoly::course::{CourseAgent, JailDecision, Request, State, whole_number};
use serde_json::Value;

/// Answers each call with what its function returns for the method's short name.
pub struct ScriptedAgent<F>(pub F);

impl<F: FnMut(&'static str) -> Value> CourseAgent for ScriptedAgent<F> {
    fn bsmt_decision(&mut self, _: &State) -> Option<Request> {
        Request::from_json(&self.0("bsmt"))
    }

    fn respond_trade(&mut self, _: &State) -> bool {
        self.0("trade") == true
    }

    fn buy_property(&mut self, _: &State) -> bool {
        self.0("buy") == true
    }

    fn auction_property(&mut self, _: &State) -> u64 {
        whole_number(&self.0("bid"))
    }

    fn jail_decision(&mut self, _: &State) -> JailDecision {
        JailDecision::from_json(&self.0("jail"))
    }

    fn receive_state(&mut self, _: &State) {
        self.0("state");
    }
}
