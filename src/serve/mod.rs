//! The live viewer. One thread follows the recipe and pins what it makes on a board, and others hand that to
//! the page and write the page's edits back.

mod board;
mod editor;
mod handles;
mod http;
mod props;
mod routes;
mod show;

use crate::base::memo::Memory;
use crate::recipe::{Input, Setting};
use crate::store::Disk;
use anyhow::Result;
use board::Board;
use editor::Editor;
use routes::Routes;
use show::Show;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often the files are looked at. Polling works alike on every file system.
const PERIOD: Duration = Duration::from_millis(15);

pub struct Viewer {
    pub address: String,
    input: Input,
    settings: Vec<Setting>,
    board: Arc<Board>,
}

impl Viewer {
    /// Starts to answer requests.
    pub fn start(input: Input, settings: Vec<Setting>, port: u16) -> Result<Self> {
        let board = Arc::<Board>::default();
        let routes = Routes { board: board.clone(), editor: Editor::new(input.clone()).into() };
        let address = http::listen(port, move |request| routes.answer(request))?;
        Ok(Self { address, input, settings, board })
    }

    /// Shows the level, and again whenever its files change. It tells how each time went.
    pub fn watch(&self, tell: impl Fn(&str)) -> ! {
        let mut memory = Memory::default();
        loop {
            let disk = Disk::default();
            let started = Instant::now();
            memory.begin(Box::new(|_| None));
            let show = Show {
                board: &self.board,
                disk: &disk,
                memory: &memory,
                focus: self.board.begin(),
            };
            let shown = show.level(&self.input, &self.settings);
            // A file that was saved again meanwhile may have been read in part.
            if !disk.has_changed() {
                tell(&match &shown {
                    Ok(shown) => {
                        format!("{}: ready in {:.2} s", shown.name, started.elapsed().as_secs_f64())
                    }
                    Err(error) => format!("error: {error:#}"),
                });
                if shown.is_ok() {
                    memory.end();
                }
                self.board.end(shown);
            }
            self.wait(&disk);
        }
    }

    fn wait(&self, disk: &Disk) {
        loop {
            let started = Instant::now();
            if disk.has_changed() || self.board.has_focus_moved() {
                // Lets a save finish.
                return std::thread::sleep(PERIOD);
            }
            // A world of many tiles is looked at less often.
            std::thread::sleep(PERIOD.max(20 * started.elapsed()));
        }
    }
}
