use crate::recipe::Setting;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

/// Bakes snowy terrain, with caves and arches, into glTF meshes, sprite sheets and normal maps.
#[derive(Parser)]
#[command(name = "snowbake", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bake levels from recipes or heightmaps
    Bake(Box<BakeArgs>),
    /// Write a complete sample level: DIR/demo.bake.json and its files
    Init {
        /// Where to write it
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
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
    /// Show a heightmap's format, size, range and voids, and the recipe lines that read it
    Inspect {
        /// Heightmaps
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        /// How to print the figures [default: text]
        #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
        stats: Option<StatsFormat>,
    },
}

#[derive(Args)]
pub struct BakeArgs {
    /// Recipes, heightmaps, or folders of recipes
    #[arg(value_name = "INPUT", default_value = ".")]
    pub inputs: Vec<PathBuf>,
    /// The folder that holds each level's folder
    #[arg(short, long, value_name = "DIR", default_value = "baked")]
    pub out: PathBuf,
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
    /// How far the mesh may be from the full surface, in metres (sets mesh.max_error)
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_error: Option<String>,
    /// Set any recipe key; VALUE is JSON, or else a string. Repeatable
    #[arg(long, value_name = "KEY.PATH=VALUE", value_parser = parse_setting)]
    set: Vec<Setting>,
    /// Report figures on standard output
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub stats: Option<StatsFormat>,
    /// Threads to use [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Show no progress: only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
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

impl BakeArgs {
    /// The recipe keys that options set, in the order in which they apply.
    pub fn settings(&self) -> Vec<Setting> {
        let files = [("--snow", "snow.path", &self.snow), ("--volume", "volume", &self.volume)];
        let numbers = [
            ("--range", "heightmap.range", &self.range),
            ("--pixel-size", "heightmap.pixel_size", &self.pixel_size),
            ("--snow-depth", "snow.depth", &self.snow_depth),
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
