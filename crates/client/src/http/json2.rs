//! `POST /json/2/<model>/<method>`, from Odoo 19 on.

use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;

use crate::http::{Answer, Http};
use crate::{Call, Exception, Fault, Secret};

/// `None` if an argument has no name: JSON-2 takes none by position, and a name is never guessed.
pub fn request(http: &Http, key: &Secret, db: Option<&str>, call: &Call) -> Option<RequestBuilder> {
    let mut body = call.kwargs.clone();
    for (name, value) in &call.args {
        body.insert(name.clone()?, value.clone());
    }
    body.insert("context".to_owned(), call.context.clone().into());
    if let Some(ids) = &call.ids {
        body.insert("ids".to_owned(), ids.clone().into());
    }
    let segment =
        |name: &str| url::form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>();
    Some(authorized(
        http.post(
            &format!("/json/2/{}/{}", segment(&call.model), segment(&call.method)),
            &body.into(),
        ),
        key,
        db,
    ))
}

pub fn authorized(request: RequestBuilder, key: &Secret, db: Option<&str>) -> RequestBuilder {
    db.into_iter()
        .fold(request.bearer_auth(key.expose()), |request, db| {
            request.header("X-Odoo-Database", db)
        })
}

/// A 404 that names no exception: the route is missing, or the database header was not accepted.
pub fn missed_the_route(answer: &Answer) -> bool {
    answer.status == StatusCode::NOT_FOUND
        && !answer.json().is_some_and(|body| body["name"].is_string())
}

pub fn result(answer: &Answer) -> Result<Value, Fault> {
    match answer.json() {
        Some(result) if answer.status == StatusCode::OK => Ok(result),
        Some(error) if error["name"].is_string() && answer.status == StatusCode::UNAUTHORIZED => Err(Fault::Login(
            "Odoo does not accept the API key. It may be wrong or expired, or be a password, which belongs in ODOO_PASSWORD. \
             Ask the person to correct the credential file."
                .to_owned(),
        )),
        // A gateway's own JSON may have a name too, and says nothing of what Odoo did.
        Some(error) if error["name"].is_string() && error["debug"].is_string() && answer.status.as_u16() <= 500 => {
            Err(Fault::Raised(Exception::from_json(&error)))
        }
        _ => Err(answer.unexpected()),
    }
}
