//! A variant's price is its product's, plus an extra for each of its values.

use std::collections::BTreeMap;

use super::file::Choice;

#[derive(Debug, PartialEq)]
pub struct Prices {
    pub base: f64,
    pub extras: BTreeMap<Choice, f64>,
}

/// Without the noise of adding and subtracting.
fn rounded(price: f64) -> f64 {
    (price * 1e6).round() / 1e6
}

pub fn is_same_price(one: f64, other: f64) -> bool {
    rounded(one - other) == 0.0
}

impl Prices {
    /// A base and extras that give each variant its price, if they can be found. The cheapest
    /// variant has no extras.
    pub fn explaining(variants: &[(&[Choice], f64)]) -> Option<Self> {
        let (cheapest, base) = variants.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mut prices = Self {
            base: *base,
            extras: cheapest
                .iter()
                .map(|choice| (choice.clone(), 0.0))
                .collect(),
        };
        let mut open: Vec<_> = variants.iter().collect();
        // The variant with the fewest unknown extras leaves the least to choose.
        while let Some(place) =
            (0..open.len()).min_by_key(|place| prices.unknown(open[*place].0).len())
        {
            let (choices, price) = open.remove(place);
            let mut rest = rounded(price - prices.of(choices));
            for choice in prices.unknown(choices) {
                prices.extras.insert(choice.clone(), rest);
                rest = 0.0;
            }
            if rest != 0.0 {
                return None;
            }
        }
        Some(prices)
    }

    fn unknown<'c>(&self, choices: &'c [Choice]) -> Vec<&'c Choice> {
        choices
            .iter()
            .filter(|choice| !self.extras.contains_key(choice))
            .collect()
    }

    pub fn of(&self, choices: &[Choice]) -> f64 {
        let extras = choices.iter().filter_map(|choice| self.extras.get(choice));
        self.base + extras.sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choices(color: &str, size: &str) -> Vec<Choice> {
        let choice = |attribute: &str, value: &str| Choice {
            attribute: attribute.to_owned(),
            value: value.to_owned(),
        };
        vec![choice("Color", color), choice("Size", size)]
    }

    #[test]
    fn extras_are_found_only_where_they_add_up() {
        let all = [("Blue", "L"), ("Red", "M"), ("Red", "L"), ("Blue", "M")]
            .map(|(color, size)| choices(color, size));
        let with = |prices: [f64; 4]| {
            Prices::explaining(&Vec::from_iter(all.iter().map(Vec::as_slice).zip(prices)))
        };
        let prices = with([12.3, 10.0, 12.1, 10.2]).unwrap();
        assert_eq!(prices.base, 10.0);
        assert_eq!(
            Vec::from_iter(prices.extras.into_values()),
            [0.2, 0.0, 2.1, 0.0]
        );
        assert_eq!(with([13.0, 10.0, 12.0, 10.0]), None);
    }
}
