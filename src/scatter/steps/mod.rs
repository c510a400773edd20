//! One file a step: its keys, and a `lower` that checks them and returns the step.

mod align;
mod attract;
mod blur;
mod bounds;
mod branch;
mod collapse;
mod common;
mod copy;
mod cross_section;
mod distance;
mod fill;
mod filter;
mod graph;
mod grid;
mod jitter;
mod layer;
mod mask;
mod merge;
mod noise;
mod points;
mod prelude;
mod project;
mod prune;
mod remap;
mod script;
mod segments;
mod set;
mod spawn;
mod sphere;
mod spline;
mod subdivide;
mod surface;
mod switch;
mod thin;
mod volume;
mod within;

use super::Step;
use super::scope::Scope;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::Deferred;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident,)+) => {
        /// Exactly one step.
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct StepKeys {
            $($(#[$doc])* $name: Option<Deferred<$name::Keys>>,)+
        }

        pub fn lower(at: &Cursor, scope: &mut Scope) -> Result<Step> {
            let keys: StepKeys = at.decode()?;
let is_alone = at.node().is_some_and(|node| node.members().len() == 1);
            $(if is_alone && keys.$name.is_some() {
                let at = at.key(stringify!($name));
                return $name::lower(at.decode()?, &at, scope);
            })+
            Err(at.error("must have exactly one key, the name of its step"))
        }
    };
}

steps! {
    /// Adds points on the surface, evenly by area.
    surface,
    /// Adds points along a spline, or inside it.
    spline,
    /// Adds points inside a shape or a named edit.
    volume,
    /// Adds a grid of points.
    grid,
    /// Adds points on a sphere.
    sphere,
    /// Adds the listed points.
    points,
    /// Adds the points of another layer.
    layer,
    /// Adds the points of several layers.
    merge,
    /// Keeps the points for which an expression is true.
    filter,
    /// Keeps the points whose density is in a range, or each with its density as the chance.
    thin,
    /// Keeps the points inside a box, a shape or a named edit.
    within,
    /// Keeps the points that a painted picture allows.
    mask,
    /// Keeps the points by their distance from a spline or another layer.
    distance,
    /// Multiplies density, or any attribute, by smooth noise.
    noise,
    /// Maps one range of an attribute onto another.
    remap,
    /// Averages an attribute over neighbours.
    blur,
    /// Sets attributes from expressions.
    set,
    /// Drops points onto the surface.
    project,
    /// Leans points to the surface.
    align,
    /// Moves, turns and scales points at random.
    jitter,
    /// Removes points that are too close to another.
    prune,
    /// Gathers near points into one.
    collapse,
    /// Pulls points towards those of a layer, or pushes them away.
    attract,
    /// Puts a copy of another layer on each point.
    copy,
    /// Sets or scales bounds.
    bounds,
    /// Adds a point for each segment of a spline.
    segments,
    /// Cuts each segment into equal parts.
    subdivide,
    /// Repeats each point across its segment.
    cross_section,
    /// Fills each segment with modules, by a pattern.
    fill,
    /// Runs one of two lists of steps.
    branch,
    /// Runs one of many lists of steps.
    switch,
    /// Runs the steps in a file, with parameters.
    graph,
    /// Runs a script of your own on each point, or makes points with one.
    script,
    /// Makes the points models, markers or a spline.
    spawn,
}
