//! One thread's engine, and the calls that it makes.

use super::budget::Tally;
use super::host::{Anchor, Host, LOOKED_UP};
use super::language::{described, runner};
use super::maps::{Fields, Writer, array, place_of};
use super::source::{Entry, Script, shown};
use crate::scatter::point::Point;
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};
use rhai::{AST, CallFnOptions, Dynamic, Engine, Map, Module, Scope};
use std::rc::Rc;

/// What some calls made.
#[derive(Default)]
pub struct Made {
    pub points: Vec<Point>,
    /// For each point, whether it has yet to learn what is under it.
    pub moved: Vec<bool>,
    pub printed: Vec<String>,
}

pub struct Worker<'a> {
    script: &'a Script,
    engine: Engine,
    tree: AST,
    scope: Scope<'static>,
    pub host: Rc<Host>,
    fields: Fields,
    /// The values of the fields, as the current call was given them.
    given: Vec<DVec3>,
    pub writer: Writer<'a>,
}

impl<'a> Worker<'a> {
    /// Runs the lines outside functions. What they define becomes constant, and every function can read it.
    pub fn new(
        script: &'a Script,
        host: Host,
        fields: Fields,
        writer: Writer<'a>,
    ) -> Result<Self, String> {
        let source = &script.source;
        let host = Rc::new(host);
        let mut engine = runner(&source.text);
        host.serve(&mut engine);
        let tree = engine.compile(&source.text).map_err(|error| source.at(error.1, error.0))?;
        let mut scope = Scope::new();
        host.begin(None);
        engine.run_ast_with_scope(&mut scope, &tree).map_err(|error| source.explain(*error))?;
        let mut constants = Module::new();
        for (name, value, _) in scope {
            let mut value = value.flatten();
            let mut has_function = false;
            value.deep_scan(|inner| has_function |= inner.is_fnptr());
            // A closure could carry a change from one call to the next.
            if has_function {
                return Err(source.at(
                    source.start,
                    format_args!(
                        "`{name}` holds a function from outside any other; define it with `fn`"
                    ),
                ));
            }
            constants.set_var(name, value.into_read_only());
        }
        let constants = Rc::new(constants);
        engine
            .register_global_module(constants.clone())
            .register_static_module("global", constants);
        Ok(Self {
            script,
            engine,
            tree,
            scope: Scope::new(),
            host,
            fields,
            given: Vec::new(),
            writer,
        })
    }

    pub fn on_point(&mut self, point: &Point, made: &mut Made) -> Result<Tally, String> {
        let place = point.position.xz();

        let seed = point.seed_for(self.script.seed);
        self.given.clear();
        self.given.extend(self.fields.values(point));
        self.host.begin(Some(Anchor {
            min: place,
            max: place,
            seed,
            point: Some((point.position, point.is_on_top())),
        }));
        let argument = self.fields.map(self.given.iter().copied());
        let DVec3 { x, y, z } = point.position;
        self.call(argument, point, made)
            .map_err(|fault| format!("{fault}\n  at the point [{x:.2}, {y:.2}, {z:.2}]"))
    }

    /// `cell` counts squares of `side` metres from the world's origin.
    pub fn on_cell(&mut self, cell: I64Vec2, side: f64, made: &mut Made) -> Result<Tally, String> {
        let [min, max] = [cell, cell + 1].map(|corner| corner.as_dvec2() * side);
        let seed = self.script.seed.with(cell.x).with(cell.y);
        self.host.begin(Some(Anchor { min, max, seed, point: None }));
        let corners =
            [("min", min), ("max", max)].map(|(name, at)| (name.into(), array(&at.to_array())));
        self.call(Map::from(corners).into(), &Point::new(DVec3::ZERO, seed), made)
            .map_err(|fault| format!("{fault}\n  in the cell from {min} to {max}"))
    }

    /// Each point that comes back starts as a copy of the `parent`. The first keeps its seed.
    fn call(
        &mut self,
        argument: Dynamic,
        parent: &Point,
        made: &mut Made,
    ) -> Result<Tally, String> {
        let source = &self.script.source;
        let name = source.entry.name();
        let options = CallFnOptions::new().eval_ast(false);
        let result: Dynamic = (self.engine.call_fn_with_options(
            options,
            &mut self.scope,
            &self.tree,
            name,
            (argument,),
        ))
        .map_err(|error| source.explain(*error))?;
        let result = result.flatten();
        let count = {
            let list = result.as_array_ref().ok();
            let items = list.as_deref().map_or(std::slice::from_ref(&result), |items| items);
            let before = made.points.len();
            for (number, item) in items.iter().enumerate().filter(|(_, item)| !item.is_unit()) {
                let mut point = parent.clone();
                if number > 0 {
                    point.seed = parent.seed_for(self.script.seed).with(number as i64);
                }
                let has_moved = self.write(item, &mut point).map_err(|fault| {
                    source.at(source.start, shown(&format!("`{name}` {fault}")))
                })?;
                made.points.push(point);
                made.moved.push(has_moved);
            }
            made.points.len() - before
        };
        drop(result);
        Ok(self.host.budget.spent(count))
    }

    /// Gives a point what a script returned for it, and says whether that moved it.
    fn write(&mut self, item: &Dynamic, point: &mut Point) -> Result<bool, String> {
        let map = item.as_map_ref().map_err(|_| {
            format!(
                "returns {} where a point should be; return a map, an array of maps, or `()`",
                described(item)
            )
        })?;
        let was_looked_up = item.tag() == LOOKED_UP;
        let had = (self.script.source.entry == Entry::Point).then_some(point.position);
        let (place, y) = place_of(&map, had)?;
        self.host.check_reach("puts a point at", place, 0.0)?;
        self.writer.write(&map, was_looked_up, (&self.fields, &self.given), point)?;
        let is_copy = had.is_some() && map.contains_key("height") && !was_looked_up;
        let position = DVec3::new(place.x, y.unwrap_or(point.under.height), place.y);
        match y {
            None => point.is_grounded = true,
            Some(y) if self.is_on_surface(place, y, point) => {
                point.is_grounded = true;
                point.under.height = y;
            }
            Some(_) => point.is_grounded &= is_copy,
        }
        let has_moved = had != Some(position) || y.is_none();
        point.position = position;
        Ok(has_moved)
    }

    /// Whether the script gave a point the very height that it found the surface to have there.
    fn is_on_surface(&self, place: DVec2, y: f64, point: &Point) -> bool {
        self.host.has_looked.get()
            && y != point.position.y
            && self.host.under(place).is_some_and(|under| under.height == y)
    }
}
