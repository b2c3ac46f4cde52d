//! The OpenAPI document, made from the route table and the types that the routes take and give.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::RouteTable;
use super::api::{FULL_EFFORT, WIDEST_PNG};
use super::reply::ErrorBody;
use super::routes::Response;

/// Gives a type's schema, and leaves the schemas of its parts with the generator.
pub(super) type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

pub(crate) fn schema<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

const DESCRIPTION: &str = "A referee for board games. It keeps no state: each request holds a whole position. \
    Later releases may add keys to answers, and values to their lists of kinds.";
const REFUSED: &str = "400: malformed. 404: no such variant or route. 405: another method. 408: too slow. \
    413: over 1 MB, which a client that sends `Expect: 100-continue` is told before it sends the body. \
    415: a compressed body. 422: an unknown name, an impossible position or too much work, which is stopped at \
    the time limit. A bad order is none of these.";
const FAILED: &str =
    "The worker process died, as when it runs out of memory, or could not be started.";
const BUSY: &str = "Too many connections, or the request's turn did not come in time. Try again.";

impl RouteTable {
    pub fn openapi(&self) -> Value {
        let mut settings =
            SchemaSettings::draft2020_12().with_transform(RecursiveTransform(keep_first_paragraph));
        settings.definitions_path = "/components/schemas".into();
        let mut requests = settings.clone().for_deserialize().into_generator();
        let mut answers = settings.for_serialize().into_generator();
        let variants: Vec<_> =
            self.variant_schemas.iter().map(|schema| schema(&mut answers)).collect();
        let variant = json!({ "anyOf": variants });

        let mut paths = json!({});
        for (route, response, _) in &self.api {
            let mut parameters = Vec::new();
            if route.path.contains("{name}") {
                parameters.push(json!({ "$ref": "#/components/parameters/name" }));
            }
            let content = match response {
                Response::Json(schema) => json_content(schema(&mut answers).into()),
                Response::Search(schema) => {
                    parameters.push(json!({ "$ref": "#/components/parameters/effort" }));
                    json_content(schema(&mut answers).into())
                }
                Response::Variant => json_content(variant.clone()),
                Response::Variants => {
                    parameters.extend(variant_filters());
                    json_content(json!({ "type": "array", "items": variant }))
                }
                Response::Picture => {
                    for name in ["format", "width", "labels", "region"] {
                        parameters
                            .push(json!({ "$ref": format!("#/components/parameters/{name}") }));
                    }
                    json!({ "image/svg+xml": {}, "image/png": {} })
                }
            };
            let mut operation = json!({ "operationId": route.id, "summary": route.summary, "parameters": parameters });
            operation["responses"] = responses(content);
            if let Some((schema, example)) = route.body {
                let mut content = json_content(schema(&mut requests).into());
                content["application/json"]["example"] = example();
                operation["requestBody"] = json!({ "required": true, "content": content });
            }
            paths[route.path][if route.body.is_some() { "post" } else { "get" }] = operation;
        }

        let error = json_content(schema::<ErrorBody>(&mut answers).into());
        // A type that goes both ways keeps the schema of requests, which requires fewer keys.
        let mut schemas = answers.take_definitions(true);
        schemas.append(&mut requests.take_definitions(true));
        json!({
            "openapi": "3.1.0",
            "info": { "title": "boardjudge", "version": "1", "description": DESCRIPTION },
            "servers": [{ "url": "/api/v1" }],
            "paths": paths,
            "components": {
                "parameters": parameters(),
                "responses": {
                    "Refused": { "description": REFUSED, "content": error },
                    "Failed": { "description": FAILED, "content": error },
                    "Busy": { "description": BUSY },
                },
                "schemas": schemas,
            },
        })
    }
}

fn json_content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn responses(content: Value) -> Value {
    json!({
        "200": { "description": "The answer.", "content": content },
        "4XX": { "$ref": "#/components/responses/Refused" },
        "500": { "$ref": "#/components/responses/Failed" },
        "503": { "$ref": "#/components/responses/Busy" },
    })
}

fn parameters() -> Value {
    json!({
        "name": {
            "name": "name",
            "in": "path",
            "required": true,
            "schema": { "type": "string" },
            "example": "classical",
        },
        "effort": {
            "name": "effort",
            "in": "query",
            "description": format!("How hard to search; {FULL_EFFORT} by default."),
            "schema": { "type": "integer", "minimum": 1, "maximum": FULL_EFFORT },
            "example": 1,
        },
        "format": { "name": "format", "in": "query", "schema": { "enum": ["svg", "png"], "default": "svg" } },
        "width": {
            "name": "width",
            "in": "query",
            "description": "Of a PNG, in pixels.",
            "schema": { "type": "integer", "minimum": 1, "maximum": WIDEST_PNG },
        },
        "labels": {
            "name": "labels",
            "in": "query",
            "description": "Diplomacy: label provinces with their names, or with the codes that reports use.",
            "schema": { "enum": ["names", "codes"] },
        },
        "region": {
            "name": "region",
            "in": "query",
            "description": "Diplomacy: show only these provinces, or these powers' homes, such as PAR,Munich,Italy.",
            "schema": { "type": "string" },
        },
    })
}

fn variant_filters() -> impl Iterator<Item = Value> {
    let filters = [
        ("words", "Each is in its names, description, credits or powers.", "europe"),
        ("game", "diplomacy or monopoly.", "diplomacy"),
        ("players", "How many can play: a number, or a range such as 3-5, 10- or -4.", "2-7"),
        ("size", "How many provinces or squares it has, likewise.", "-100"),
        ("centres", "How many supply centres it has, likewise.", "20-"),
        ("rule", "Special rules from its `features`, with commas between them.", "build-anywhere"),
    ];
    filters.into_iter().map(|(name, description, example)| {
        let schema = json!({ "type": "string" });
        json!({ "name": name, "in": "query", "description": description, "schema": schema, "example": example })
    })
}

/// Descriptions come from doc comments, whose links and later paragraphs are for Rust's programmers.
fn keep_first_paragraph(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        let paragraph = description.split("\n\n").next().unwrap_or_default();
        *description = paragraph.replace('\n', " ").replace("[`", "`").replace("`]", "`");
    }
}
