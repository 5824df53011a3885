//! Values as JSON for a store. Each shape is written once, so the text is no larger than the value is in memory.
//!
//! A value is `[shift, shape]`, where the shape is null for a number, and otherwise an index into a list that comes with
//! it. A shape there is `[ups, star]`, or the lists of Left's and Right's options. Numbers are strings.

use super::Canonical;
use super::arithmetic::stops_of;
use super::dyadic::Dyadic;
use super::shape::UpStar;
use crate::base::deeper;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

impl Canonical {
    pub fn to_stored(&self) -> Json {
        let mut shapes = Vec::new();
        let value = self.refer(&mut shapes, &mut FxHashMap::default());
        json!([value, shapes])
    }

    fn refer(&self, shapes: &mut Vec<Json>, indices: &mut FxHashMap<u64, usize>) -> Json {
        if let Some(shape) = self.shape().filter(|shape| !indices.contains_key(&shape.id)) {
            let mut side = |options: &[Self]| options.iter().map(|one| deeper(|| one.refer(shapes, indices))).collect();
            let written = match &shape.name {
                Some(name) => json!([name.ups.to_string(), name.star.to_string()]),
                None => Json::Array(shape.sides.iter().map(|options| side(options)).collect()),
            };
            indices.insert(shape.id, shapes.len());
            shapes.push(written);
        }
        json!([
            self.shift.exact().to_string(),
            self.shape().map(|shape| indices[&shape.id])
        ])
    }

    pub fn from_stored(stored: &Json) -> Option<Self> {
        let mut shapes = Vec::new();
        for shape in stored[1].as_array()? {
            shapes.push(match (shape[0].as_str(), shape[1].as_str()) {
                (Some(ups), Some(star)) => Self::up_star(UpStar { ups: ups.parse().ok()?, star: star.parse().ok()? }),
                _ => {
                    let side = |options: &Json| -> Option<Vec<Self>> {
                        options
                            .as_array()?
                            .iter()
                            .map(|option| Self::referred(option, &shapes))
                            .collect()
                    };
                    let sides = [side(&shape[0])?, side(&shape[1])?];
                    let [left, right] = stops_of(&sides);
                    Self::of_simplified(sides, [left?, right?])
                }
            });
        }
        Self::referred(&stored[0], &shapes)
    }

    fn referred(value: &Json, shapes: &[Self]) -> Option<Self> {
        let shift = Dyadic::new(&value[0].as_str()?.parse().ok()?)?;
        Some(match value[1].as_u64() {
            Some(index) => shapes.get(index as usize)?.shifted(&shift),
            None => Self::dyadic(shift),
        })
    }
}
