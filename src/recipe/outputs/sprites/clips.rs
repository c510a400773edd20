//! `sprites.clips`.

use super::above_horizon;
use crate::base::geometry::model::Animation;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    Azimuth, Color, Integer, ListOr, NotNegative, Number, Positive, TextOr,
};
use crate::spec::{Clip, FrameState, SpriteSettings, Sun, turnaround};
use crate::terrain::snow::Snow;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

/// Frame numbers have four digits.
const MAX_FRAMES: usize = 10_000;
const DEFAULT_FRAMES: usize = 12;
const DEFAULT_FPS: f64 = 12.0;
/// Seconds by which `end` may pass an animation's length, which messages round.
const END_SLACK: f64 = 1e-3;

/// What there is for clips to move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Subject<'a> {
    /// The greatest factor that its snow may be multiplied by, if it has any.
    pub most_snow: Option<f64>,
    pub animations: &'a [Animation],
}

/// `[from, to]`, or one value for the whole clip.
type Sweep<T> = ListOr<[T; 2], T>;

fn ends<T: Copy>(sweep: Sweep<T>) -> [T; 2] {
    match sweep {
        ListOr::First(ends) => ends,
        ListOr::Second(value) => [value; 2],
    }
}

fn between([from, to]: [f64; 2], phase: f64) -> f64 {
    from + (to - from) * phase
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipKeys {
    /// Frames in each direction. Default 12, or as many as the animation lasts at `fps`.
    frames: Option<Integer<1, { MAX_FRAMES as u64 }>>,
    /// Frames played in a second. Default 12, or the rate that keeps the animation's speed.
    fps: Option<Positive>,
    /// A loop stops a step short of its end, which is its start. Default `true`, unless snow moves.
    #[serde(rename = "loop")]
    loops: Option<bool>,
    /// A factor on the snow's depth: `[from, to]`, or one number. `[1, 0]` is a thaw.
    snow: Option<Sweep<NotNegative>>,
    /// Degrees added to each direction's yaw: `[from, to]`, or a turn from 0.
    yaw: Option<ListOr<[Number; 2], Number>>,
    /// What changes of `sprites.sun`, or the azimuth's `[from, to]` alone.
    sun: Option<ListOr<[Azimuth; 2], MovingSunKeys>>,
    /// One of the model's animations, by name or by number from 0.
    animation: Option<TextOr<String, Integer<0, { u32::MAX as u64 }>>>,
    /// Seconds into the animation at which the clip starts. Default 0.
    start: Option<NotNegative>,
    /// Seconds into the animation at which the clip ends. Default: its length.
    end: Option<NotNegative>,
    /// Keeps one frame in this many, and plays them as much slower. Default 1.
    every: Option<Integer<1, { MAX_FRAMES as u64 }>>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MovingSunKeys {
    /// Degrees, measured as yaw is: `[from, to]`, or one number.
    azimuth: Option<Sweep<Azimuth>>,
    /// Degrees above the horizon: `[from, to]`, or one number.
    elevation: Option<Sweep<Number>>,
    /// `[from, to]`, or one colour.
    color: Option<Sweep<Color>>,
}

impl ClipKeys {
    pub fn lower(
        self,
        name: &str,
        at: &Cursor,
        settings: &SpriteSettings,
        subject: &Subject,
    ) -> Result<Clip> {
        if self.snow.is_none()
            && self.yaw.is_none()
            && self.sun.is_none()
            && self.animation.is_none()
        {
            return Err(at.error("moves nothing: give it `snow`, `yaw`, `sun` or `animation`"));
        } else if self.snow.is_some() && subject.most_snow.is_none() {
            return Err(at
                .key("snow")
                .error("has no snow to move: give the level `snow` or `model.snow`, or drop it"));
        } else if self.sun.is_some() && settings.is_flat {
            return Err(at
                .key("sun")
                .error("would not show, because `lighting` is flat: drop one"));
        }
        let snow = self.snow.map_or([1.0; 2], |sweep| ends(sweep).map(|factor| factor.0));
        if let Some(most) = subject.most_snow.filter(|&most| snow[0].max(snow[1]) > most) {
            return Err(at.key("snow").error(format_args!(
                "makes snow over {} cells deep or deeper than a model is long, which is the limit: keep it to {} or less",
                Snow::MAX_CELLS,
                most.floor().max(1.0)
            )));
        }
        let yaw = match self.yaw {
            Some(ListOr::First(yaws)) => yaws.map(|yaw| yaw.0),
            Some(ListOr::Second(turn)) => [0.0, turn.0],
            None => [0.0; 2],
        };
        let [dawn, dusk] = self.suns(&at.key("sun"), settings.sun)?;
        let animation = self.animation(at, subject)?;
        let loops = self.loops.unwrap_or(snow[0] == snow[1]);
        let (frames, fps) = self.timing(animation.map(|(_, [start, end])| end - start), loops);
        if frames > MAX_FRAMES {
            return Err(at.error(format_args!("would have {frames} frames, which is over {MAX_FRAMES}: lower `fps`, or set `frames`")));
        }
        let state = |phase: f64| FrameState {
            snow: between(snow, phase),
            yaw: between(yaw, phase),
            sun: Sun {
                azimuth: between([dawn.azimuth, dusk.azimuth], phase),
                elevation: between([dawn.elevation, dusk.elevation], phase),
                color: dawn.color + (dusk.color - dawn.color) * phase as f32,
                ..dawn
            },
            animation: animation.map(|(index, span)| (index, between(span, phase))),
        };
        let every = self.every.map_or(1, |every| every.0);
        let states = turnaround::phases(frames, loops).step_by(every).map(state).collect();
        Ok(Clip { name: Some(name.into()), states, fps: fps / every as f64, loops })
    }

    /// The frames and their rate, for an animation of so many seconds or for none.
    fn timing(&self, seconds: Option<f64>, loops: bool) -> (usize, f64) {
        let frames = self.frames.map(|frames| frames.0);
        let fps = self.fps.map(|fps| fps.0);
        let lasting = |seconds| turnaround::frames_in(seconds, fps.unwrap_or(DEFAULT_FPS), loops);
        let frames = frames.or(seconds.map(lasting)).unwrap_or(DEFAULT_FRAMES);
        (
            frames,
            fps.or_else(|| turnaround::true_rate(seconds?, frames, loops)).unwrap_or(DEFAULT_FPS),
        )
    }

    /// The sun at each end of the clip.
    fn suns(&self, at: &Cursor, sun: Sun) -> Result<[Sun; 2]> {
        let keys = match self.sun {
            Some(ListOr::First(azimuths)) => {
                MovingSunKeys { azimuth: Some(ListOr::First(azimuths)), ..Default::default() }
            }
            Some(ListOr::Second(keys)) => keys,
            None => MovingSunKeys::default(),
        };
        let at_end = |end: usize| -> Result<Sun> {
            let elevation = keys.elevation.map(|sweep| ends(sweep)[end]);
            Ok(Sun {
                azimuth: keys.azimuth.map_or(sun.azimuth, |sweep| ends(sweep)[end].0),
                elevation: above_horizon(elevation, &at.key("elevation"))?.unwrap_or(sun.elevation),
                color: keys.color.map_or(sun.color, |sweep| ends(sweep)[end].0),
                ..sun
            })
        };
        Ok([at_end(0)?, at_end(1)?])
    }

    /// The animation's index, and the seconds at which the clip starts and ends in it.
    fn animation(&self, at: &Cursor, subject: &Subject) -> Result<Option<(usize, [f64; 2])>> {
        let Some(wanted) = &self.animation else {
            return match [("start", self.start), ("end", self.end)]
                .iter()
                .find(|key| key.1.is_some())
            {
                Some((key, _)) => {
                    Err(at.key(key).error("is a time in an `animation`: name one, or drop it"))
                }
                None => Ok(None),
            };
        };
        let index = subject.find_animation(wanted, &at.key("animation"))?;
        let animation = &subject.animations[index];
        if let Some(fault) = &animation.fault {
            return Err(at
                .key("animation")
                .error(format_args!("names {:?}, which {fault}", animation.name)));
        }
        let length = f64::from(animation.duration());
        let [start, end] =
            [self.start.map_or(0.0, |start| start.0), self.end.map_or(length, |end| end.0)];
        if end > length + END_SLACK {
            Err(at.key("end").error(format_args!(
                "is {end}, but the animation lasts {length:.3} seconds: lower it"
            )))
        } else if start > end {
            Err(at
                .key("start")
                .error(format_args!("is {start}, but the clip ends at {end:.3} seconds: lower it")))
        } else {
            Ok(Some((index, [start, end].map(|seconds| seconds.min(length)))))
        }
    }
}

impl Subject<'_> {
    fn find_animation<const MAX: u64>(
        &self,
        wanted: &TextOr<String, Integer<0, MAX>>,
        at: &Cursor,
    ) -> Result<usize> {
        if self.animations.is_empty() {
            return Err(at.error("has nothing to play: it needs a `model` with animations"));
        }
        let names = self.animations.iter().map(|animation| &animation.name);
        let (found, shown) = match wanted {
            TextOr::First(wanted) => {
                (names.clone().position(|name| name == wanted), format!("{wanted:?}"))
            }
            TextOr::Second(Integer(index)) => {
                ((*index < names.len()).then_some(*index), index.to_string())
            }
        };
        found.ok_or_else(|| {
            let label = |(index, name): (usize, &String)| {
                if name.is_empty() { index.to_string() } else { format!("{name:?}") }
            };
            let known: Vec<_> = names.enumerate().map(label).collect();
            at.error(format_args!("is {shown}, which the model lacks: it has {}", known.join(", ")))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::model::{Channel, Interpolation, Property};
    use crate::base::syntax::{SourceText, parse};
    use crate::recipe::outputs::sprites::SpriteKeys;
    use crate::store::Disk;

    fn clip(keys: &str) -> Result<Clip> {
        let node = parse(&SourceText::option("test", &format!(r#"{{"clips": {{"a": {keys}}}}}"#)))?;
        let animations = &[("Idle", 2.0), ("Walk", 0.5)].map(|(name, seconds)| {
            let channel = Channel {
                node: 0,
                property: Property::Weights,
                interpolation: Interpolation::Step,
                times: vec![seconds],
                values: vec![0.0],
            };
            Animation { name: name.into(), channels: vec![channel], fault: None }
        });
        let at = Cursor::root(&node);
        let settings = at.decode::<SpriteKeys>()?.lower(
            &at,
            &Disk::default(),
            &Subject { most_snow: Some(100.0), animations },
        )?;
        Ok(settings.clips[1].clone())
    }

    fn times(keys: &str) -> (Vec<f64>, f64) {
        let clip = clip(keys).unwrap();
        (clip.states.iter().map(|state| state.animation.unwrap().1).collect(), clip.fps)
    }

    #[test]
    fn an_animation_keeps_its_speed() {
        assert_eq!(times(r#"{"animation": "Walk"}"#).0.len(), 6);
        assert_eq!(times(r#"{"animation": 1, "frames": 4}"#), (vec![0.0, 0.125, 0.25, 0.375], 8.0));
        assert_eq!(times(r#"{"animation": 0, "fps": 2, "every": 2}"#), (vec![0.0, 1.0], 1.0));
        let part = r#"{"animation": "Idle", "start": 0.5, "end": 1, "fps": 4, "loop": false}"#;
        assert_eq!(times(part), (vec![0.5, 0.75, 1.0], 4.0));
    }

    #[test]
    fn a_thaw_reaches_its_end_and_a_turn_loops() {
        let thaw =
            clip(r#"{"snow": [1, 0], "frames": 3, "sun": {"elevation": [10, 50]}}"#).unwrap();
        let states = thaw.states.iter().map(|state| [state.snow, state.sun.elevation]);
        assert!(!thaw.loops && states.eq([[1.0, 10.0], [0.5, 30.0], [0.0, 50.0]]));
        let turn = clip(r#"{"yaw": 360, "frames": 4}"#).unwrap();
        assert!(turn.loops && turn.states.iter().map(|at| at.yaw).eq([0.0, 90.0, 180.0, 270.0]));
    }

    #[test]
    fn what_the_model_lacks_is_refused() {
        for (keys, wanted) in [
            (
                r#"{"animation": "Run"}"#,
                r#"is "Run", which the model lacks: it has "Idle", "Walk""#,
            ),
            (r#"{"snow": [1, 101]}"#, "which is the limit: keep it to 100"),
            (r#"{"animation": 2}"#, "is 2, which the model lacks"),
            (r#"{"animation": 1, "end": 3}"#, "lasts 0.500 seconds"),
            (r#"{"animation": 1, "start": 3}"#, "ends at 0.500 seconds"),
            (r#"{"animation": 0, "fps": 1e9}"#, "lower `fps`"),
        ] {
            let error = clip(keys).unwrap_err().to_string();
            assert!(error.contains(wanted), "{error}");
        }
    }
}
