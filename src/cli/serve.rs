//! `snowbake serve`.

use super::args::ServeArgs;
use super::{Exit, print, say};
use crate::serve::Viewer;
use crate::store::{Found, discover};
use anyhow::{Result, anyhow};
use std::path::Path;

pub fn run(args: ServeArgs) -> Result<Exit> {
    let Found { inputs, errors } = discover(args.recipe.as_slice(), Path::new("baked"));
    if let Some((_, error)) = errors.into_iter().next() {
        return Err(error);
    }
    let [input] = <[_; 1]>::try_from(inputs).map_err(|inputs| {
        let first = inputs.first().map_or(Path::new("level.bake.json"), |input| input.path());
        anyhow!(
            "found {} levels, and serves one; name it, such as {}",
            inputs.len(),
            first.display()
        )
    })?;
    let viewer = Viewer::start(input, args.set, args.port)?;
    print(format!("{}\n", viewer.address).as_bytes())?;
    if args.open
        && let Err(error) = open::that_detached(&viewer.address)
    {
        say(&format!("warning: no browser started ({error}); open the address yourself"));
    }
    say("watching for changes; Ctrl-C stops");
    viewer.watch(say)
}
