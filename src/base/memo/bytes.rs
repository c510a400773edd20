//! For `#[serde(with = "bytes")]`: takes a list of plain numbers as one run of bytes, which is many times
//! quicker than one by one.

use bytemuck::{AnyBitPattern, NoUninit};
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<T: NoUninit, S: Serializer>(values: &[T], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(bytemuck::cast_slice(values))
}

pub fn deserialize<'de, T: NoUninit + AnyBitPattern, D: Deserializer<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    <&[u8]>::deserialize(from).map(bytemuck::pod_collect_to_vec)
}
