//! Asking about a long list, behind a web server that limits the size of a request.

use crate::fault::Fault;

/// So many names or ids are well below the 1 MB that nginx takes by default.
const LARGEST_PIECE: usize = 5000;

/// What `read` gives for all the items. It is called for pieces of the list, and for smaller ones
/// once a request is too large.
pub fn ask<Item, Found>(
    items: &[Item],
    read: impl Fn(&[Item]) -> Result<Vec<Found>, Fault>,
) -> Result<Vec<Found>, Fault> {
    let mut found = Vec::new();
    let mut size = LARGEST_PIECE;
    let mut rest = items;
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(size.min(rest.len()));
        match read(piece) {
            Err(Fault::TooLarge) if piece.len() > 1 => size = piece.len() / 2,
            answer => {
                found.extend(answer?);
                rest = after;
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_asked_about_once_however_small_a_request_must_be() {
        let items: Vec<_> = (0..11).collect();
        let with_limit = |limit| {
            ask(&items, |piece| match piece.len() {
                size if size > limit => Err(Fault::TooLarge),
                _ => Ok(piece.to_vec()),
            })
        };
        assert_eq!(with_limit(3).unwrap(), items);
        assert!(matches!(with_limit(0), Err(Fault::TooLarge)));
    }
}
