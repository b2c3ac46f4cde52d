//! What the viewer's page asks of the service. The page itself is tested in `app/web/tests`.

use std::io::Write;

use boardjudge_kernel::Rng;
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::Sandbox;
use crate::service::{Service, answer, head};

fn act(service: &Service, before: &Value, action: Value) -> Value {
    let request = json!({ "file": before["file"], "action": action });
    let (status, body) = service.ask("POST /ui/analysis", &request.to_string());
    assert_eq!(status, 200, "{action}: {body:.300}");
    body.parse().unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Each listed order, with its power.
fn listed(update: &Value) -> Vec<(Value, Value)> {
    let mut listed = Vec::new();
    for pending in items(&update["board"]["pending"]) {
        let power = &update["outline"]["seats"][pending["seat"].as_u64().unwrap() as usize]["code"];
        listed.extend(items(&pending["orders"]).iter().map(|order| (power.clone(), order.clone())));
    }
    listed
}

#[test]
fn after_any_clicks_in_winter_the_builds_that_are_made_are_those_that_are_listed() {
    let service = Service::start(&Sandbox::new(), "");
    let winter = json!({
        "phase": "W1901A",
        "units": { "RUSSIA": ["A UKR", "A LVN"], "FRANCE": ["A BUR"] },
        "centers": { "RUSSIA": ["MOS", "WAR", "SEV", "STP"], "FRANCE": ["PAR", "BRE", "MAR"] },
    });
    let start = act(&service, &Value::Null, json!({ "begin": winter }));
    let choices = items(&start["board"]["choices"]);
    for seed in 0..4 {
        let mut rng = Rng::seeded(seed);
        let mut update = start.clone();
        for _ in 0..12 {
            let before = listed(&update);
            let kind = rng.below(4);
            if kind == 0 && !before.is_empty() {
                let mut rest = before;
                let (power, order) = rest.remove(rng.below(rest.len()));
                let action = json!({ "withdraw": { "power": power, "order": order } });
                update = act(&service, &update, action);
                assert_eq!(listed(&update), rest, "seed {seed}");
            } else if kind == 1 {
                let power = ["RUSSIA", "FRANCE"][rng.below(2)];
                update = act(&service, &update, json!({ "waive": power }));
            } else {
                let order = &choices[rng.below(choices.len())][0];
                update = act(&service, &update, json!({ "order": order }));
            }
        }
        let orders =
            listed(&update).into_iter().map(|(_, order)| order.as_str().unwrap().to_owned());
        let mut builds: Vec<_> =
            orders.filter_map(|it| Some(it.strip_suffix(" B")?.to_owned())).collect();
        builds.extend(["A UKR", "A LVN", "A BUR"].map(String::from));
        builds.sort();
        let after = act(&service, &update, json!("judge"));
        let units =
            after["board"]["request"]["units"].as_object().unwrap().values().flat_map(items);
        let mut units: Vec<_> = units.map(|unit| unit.as_str().unwrap()).collect();
        units.sort_unstable();
        assert_eq!(units, builds, "seed {seed}");
    }
}

#[test]
fn the_command_lets_in_no_refused_build_and_withdraws_one_powers_waiver() {
    let sandbox = Sandbox::new();
    sandbox.ok("new g.json --variant classical
        edit g.json 'remove Mos, War, Sev, Par; centre none: Stp; phase W1901A'
        orders g.json -e 'build A Mos; build A War'");
    assert!(sandbox.run("orders g.json -e 'build A Sev'").out.contains("is refused"));
    sandbox.ok("orders g.json --withdraw Mos
        orders g.json -e 'Russia: waive; France: waive'");
    assert!(sandbox.run("orders g.json --withdraw waive").err.contains("more than one player"));
    sandbox.ok("orders g.json --withdraw 'Russia: waive'");
    let file: Value = sandbox.read("g.json").parse().unwrap();
    assert_eq!(file["pending"]["FRANCE"][0]["order"], "WAIVE");

    sandbox.ok("next g.json --force");
    let shown: Value = sandbox.ok("show g.json --json").parse().unwrap();
    assert_eq!(shown["units"]["RUSSIA"], json!(["F STP/SC", "A WAR"]));
}

#[test]
fn a_small_body_that_unpacks_to_too_much_is_refused() {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&vec![b' '; (16 << 20) + 1]).unwrap();
    let body = encoder.finish().unwrap();
    let request = [head("POST /ui/timeline", body.len()).as_bytes(), &body].concat();
    let (status, body) = answer(Service::start(&Sandbox::new(), "").send(&request));
    assert!(status == 413 && body.contains("unpacked, it is over the limit of 16 MB"), "{body}");
}
