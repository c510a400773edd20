//! What every step's file needs.

pub(super) use super::common::*;
pub(super) use crate::base::syntax::Cursor;
pub(super) use crate::base::syntax::values::*;
pub(super) use crate::scatter::expression::{Expression, Formula};
pub(super) use crate::scatter::point::Point;
pub(super) use crate::scatter::scope::Scope;
pub(super) use crate::scatter::{Kind, Step};
pub(super) use anyhow::Result;
pub(super) use glam::{DVec2, DVec3, Quat, Vec3, Vec3Swizzles};
pub(super) use rayon::prelude::*;
pub(super) use schemars::JsonSchema;
pub(super) use serde::Deserialize;
