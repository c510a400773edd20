use crate::bake::{Mode, Options, Shard};
use crate::recipe::Setting;
use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::DVec2;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  snowbake init level && snowbake bake level    Bake the sample level
  snowbake serve level --open                   Walk through it, and see each save
  snowbake bake height.png --range 0,300        Bake a bare heightmap
  snowbake bake levels --report report.html     Bake what has changed in a folder
  snowbake bake levels --check                  Exit 3 if the outputs are out of date
  snowbake bake pack --model-snow 0.04 --mirror winter
                                                Put snow on a pack of models
  snowbake inspect baked/demo                   Measure a baked level

Exit status: 0 done, 1 bad input or a failed bake, 2 bad usage, 3 a failed check or budget";

/// Bakes snowy terrain, with caves and arches, into glTF meshes, sprite sheets and normal maps.
#[derive(Parser)]
#[command(name = "snowbake", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bake levels from recipes, heightmaps or models
    #[command(after_help = EXAMPLES)]
    Bake(Box<BakeArgs>),
    /// Show a level in a browser, where it follows each save and things can be dragged into place
    Serve(ServeArgs),
    /// Write a complete sample level: DIR/demo.bake.json and its files
    Init {
        /// Where to write it
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Pack the sheets of baked levels onto shared pages
    Atlas(AtlasArgs),
    /// Recover straight alpha from captures over black and over white
    Matte {
        /// The capture over black, or a folder of them
        black: PathBuf,
        /// The capture over white, or a folder of them with the same names
        white: PathBuf,
        /// The PNG to write, or a folder for them
        #[arg(short, long, value_name = "OUT")]
        out: PathBuf,
    },
    /// Print the JSON Schema of recipes, which gives editors completion
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Measure baked levels, glTF files or heightmaps, from the files alone
    Inspect {
        /// Folders of baked levels, glTF files or heightmaps; or recipes, for --at
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        /// How to print the figures [default: text]
        #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
        stats: Option<StatsFormat>,
        /// List each surface of a recipe's level at this place, with its material and snow. Repeatable
        #[arg(long, value_name = "X,Z", allow_hyphen_values = true, value_parser = parse_place)]
        at: Vec<DVec2>,
    },
}

#[derive(Args)]
pub struct BakeArgs {
    /// Recipes, heightmaps, models, folders or globs [default: the recipes under .]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The folder that holds each level's folder
    #[arg(short, long, value_name = "DIR", default_value = "baked")]
    pub out: PathBuf,
    /// Also write each model of the one INPUT, a folder, with its snow, to the same path under DIR
    #[arg(long, value_name = "DIR", requires = "inputs")]
    pub mirror: Option<PathBuf>,
    /// A picture of snow depths (sets snow.path)
    #[arg(long, value_name = "FILE")]
    snow: Option<String>,
    /// A list of edits (sets volume)
    #[arg(long, value_name = "FILE")]
    volume: Option<String>,
    /// The heights of black and white, in metres (sets heightmap.range)
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    range: Option<String>,
    /// Metres between pixels (sets heightmap.pixel_size)
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    pixel_size: Option<String>,
    /// Metres of snow at white (sets snow.depth)
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    snow_depth: Option<String>,
    /// The depth of snow on every model (sets model.snow.depth)
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    model_snow: Option<String>,
    /// How far the mesh may be from the full surface, in metres (sets mesh.max_error)
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_error: Option<String>,
    /// A recipe that every input extends
    #[arg(long, value_name = "FILE")]
    defaults: Option<PathBuf>,
    /// Set any recipe key; VALUE is JSON, or else a string. Repeatable
    #[arg(long, value_name = "KEY.PATH=VALUE", value_parser = parse_setting)]
    set: Vec<Setting>,
    /// Report figures on standard output
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub stats: Option<StatsFormat>,
    /// Write one self-contained page about the run
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Check the inputs, and list the files, frames and estimated size; write nothing
    #[arg(long, conflicts_with_all = ["check", "force", "report", "depfile"])]
    pub dry_run: bool,
    /// Write nothing; exit 3 if a bake would change an output
    #[arg(long, conflicts_with_all = ["force", "depfile"])]
    pub check: bool,
    /// Bake fresh levels too, and replace files that are in the way of an output
    #[arg(long, conflicts_with = "watch")]
    force: bool,
    /// Remove the outputs of levels in the output folder that no input makes
    #[arg(long)]
    pub prune: bool,
    /// Bake again whenever an input changes
    #[arg(long)]
    pub watch: bool,
    /// Bake only part K of N of the batch, counting from 1
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// Write the files that each level read, for Make or Ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Show no progress: only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct ServeArgs {
    /// A recipe, a heightmap, a model, or a folder with one level [default: the recipe under .]
    #[arg(value_name = "RECIPE")]
    pub recipe: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Open the page in the default browser
    #[arg(long)]
    pub open: bool,
    /// Set any recipe key; VALUE is JSON, or else a string. Repeatable
    #[arg(long, value_name = "KEY.PATH=VALUE", value_parser = parse_setting)]
    pub set: Vec<Setting>,
}

#[derive(Args)]
pub struct AtlasArgs {
    /// Folders of baked levels, or the folder that holds them
    #[arg(value_name = "BAKED", required = true)]
    pub baked: Vec<PathBuf>,
    /// The path of the files, less their endings: STEM.png, STEM_normal.png, STEM.json
    #[arg(short, long, value_name = "STEM")]
    pub out: PathBuf,
    /// The descriptions to write
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "json")]
    pub formats: Vec<AtlasFormat>,
    /// The longest side of a page
    #[arg(long, value_name = "N", default_value_t = 4096, value_parser = clap::value_parser!(u16).range(8..=16_384))]
    pub max_size: u16,
    /// Empty pixels between frames, beyond their extrusion
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(0..=256))]
    pub padding: u16,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AtlasFormat {
    Json,
    Godot,
    Aseprite,
    Tiled,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StatsFormat {
    Text,
    Json,
}

fn parse_setting(text: &str) -> Result<Setting, &'static str> {
    match text.split_once('=') {
        Some((key, value)) if key.split('.').all(|part| !part.is_empty()) => {
            Ok(Setting::new(&format!("--set {key}"), key, value))
        }
        _ => Err("write a key and its value, such as mesh.closed=true"),
    }
}

fn parse_place(text: &str) -> Result<DVec2, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let place = text.split_once(',').and_then(|(x, z)| Some(DVec2::new(number(x)?, number(z)?)));
    place.ok_or("write X and Z in metres, such as 120,48.5")
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    match text
        .split_once('/')
        .and_then(|(part, count)| part.parse::<usize>().ok().zip(count.parse().ok()))
    {
        Some((part, count)) if (1..=count).contains(&part) => Ok(Shard { index: part - 1, count }),
        _ => Err("write a part from 1 to N, and N, such as 2/4"),
    }
}

impl BakeArgs {
    pub fn options(&self) -> Options {
        let chosen =
            [(self.dry_run, Mode::DryRun), (self.check, Mode::Check), (self.force, Mode::Force)];
        let mode = chosen
            .into_iter()
            .find_map(|(is_chosen, mode)| is_chosen.then_some(mode))
            .unwrap_or(Mode::Bake);
        Options {
            out: self.out.clone(),
            defaults: self.defaults.clone(),
            settings: self.settings(),
            mode,
        }
    }

    /// The recipe keys that options set, in the order in which they apply.
    fn settings(&self) -> Vec<Setting> {
        let files = [("--snow", "snow.path", &self.snow), ("--volume", "volume", &self.volume)];
        let numbers = [
            ("--range", "heightmap.range", &self.range),
            ("--pixel-size", "heightmap.pixel_size", &self.pixel_size),
            ("--snow-depth", "snow.depth", &self.snow_depth),
            ("--model-snow", "model.snow.depth", &self.model_snow),
            ("--max-error", "mesh.max_error", &self.max_error),
        ];
        let files = files
            .into_iter()
            .filter_map(|(flag, key, path)| Some(Setting::text(flag, key, path.as_ref()?)));
        let numbers = numbers.into_iter().filter_map(|(flag, key, value)| {
            let value = value.as_ref()?;
            Some(Setting::new(
                flag,
                key,
                &if value.contains(',') { format!("[{value}]") } else { value.clone() },
            ))
        });
        files.chain(numbers).chain(self.set.iter().cloned()).collect()
    }
}
