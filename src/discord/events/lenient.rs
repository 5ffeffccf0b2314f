//! Readers for fields that Volley can do without.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Takes a value of any other shape, null included, for an absent one.
pub fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(field)?).unwrap_or_default())
}

/// The lowest 64 of a set of flags or permissions, which comes as a number or as digits.
pub fn bits<'de, D: Deserializer<'de>>(field: D) -> Result<Option<u64>, D::Error> {
    let append = |bits: u64, digit: char| {
        Some(bits.wrapping_mul(10).wrapping_add(digit.to_digit(10)?.into()))
    };
    Ok(match Value::deserialize(field)? {
        Value::String(digits) if !digits.is_empty() => digits.chars().try_fold(0, append),
        other => other.as_u64(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn bits_past_the_64th_leave_the_others_as_they_are() {
        let wide = ((1_u128 << 90) + 2_048).to_string();
        let read = [json!(wide), json!(1_u64 << 50), json!(null), json!("many")]
            .map(|field| super::bits(field).unwrap());
        assert_eq!(read, [Some(2_048), Some(1 << 50), None, None]);
    }
}
