# `make demo` and `make test` need only Rust. The other targets install their own tools under target/ and
# tests/conformance/node_modules; they need Python 3.11 and Node.js 20 or later.
# `make conformance` also needs Chromium on PATH, and GDAL with its bindings for /usr/bin/python3
# (Debian's gdal-bin), or for the Python that GDAL_PYTHON names. It needs xvfb-run, Tiled and
# Godot 4.6, which it unpacks from Debian unless GODOT names one.

VENV := target/venv
NODE_MODULES := tests/conformance/node_modules
GDSCRIPT := src/write/godot tests/conformance/godot
export GODOT ?= $(CURDIR)/target/godot/godot
SNOWBAKE := $(CURDIR)/target/release/snowbake
# The commit that the benchmarks hold this one against.
BASELINE := 580dfbb

.PHONY: demo test goldens tools lint release bench conformance bevy arm corpus lidar

# Builds the tool, and bakes the sample level into baked/demo.
demo:
	cargo run --locked --release -- bake fixtures/demo --stats
	@echo
	@echo "Open baked/demo/views/arch.png or baked/demo/preview.png, or drop baked/demo/demo.glb into an engine."
	@echo "The tool is target/release/snowbake."

test:
	cargo test --locked

# Records what the recipes in fixtures/goldens bake now.
goldens:
	REWRITE_GOLDENS=1 cargo test --locked --test product every_golden_bakes

# Installs what `lint` and `conformance` need.
tools: $(VENV)/lint $(NODE_MODULES) $(GODOT)

lint: $(VENV)/lint $(NODE_MODULES)
	cargo fmt --check
	cargo fmt --check --manifest-path tests/bevy/Cargo.toml
	cargo clippy --locked --all-targets --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/ruff check .
	$(VENV)/bin/mypy --config-file .mypy.ini
	$(VENV)/bin/shellcheck .ci/run tests/conformance/install-godot
	$(VENV)/bin/gdformat --check $(GDSCRIPT)
	$(VENV)/bin/gdlint $(GDSCRIPT)
	$(NODE_MODULES)/.bin/biome ci .
	$(NODE_MODULES)/.bin/tsc --noEmit --allowJs --checkJs --strict --target esnext --lib esnext,dom --types "" \
		src/serve/page/main.js

release:
	cargo build --locked --release --features bench --bins --examples

# `make bench ONLY="dense sprites"` runs just those. With PAIRED=1, the baseline repeats every bake.
bench: release target/baseline/$(BASELINE) $(VENV)/bench
	$(VENV)/bin/python tests/bench/run.py $(ONLY)

# It uses the binary that the tests build, which spares CI a second build.
conformance: $(NODE_MODULES) $(GODOT)
	cargo test --locked --no-run
	cd tests/conformance && npm test

# Draws the sample in Bevy, as target/bevy/demo.png. It needs a Vulkan driver, such as the one in Debian's
# mesa-vulkan-drivers, and as new a Rust as Bevy does. BEVY_CARGO may name another cargo for that.
BEVY_CARGO ?= cargo
BEVY := $(CURDIR)/target/bevy
bevy:
	cargo run --locked -- bake fixtures/demo -o $(BEVY) --set sprites=false --set views=null
	$(BEVY_CARGO) run --locked --ignore-rust-version --manifest-path tests/bevy/Cargo.toml --target-dir $(BEVY) -- \
		$(BEVY)/demo.png 478,38,738 515,45,640 $(BEVY)/demo/demo.glb $(BEVY)/demo/demo_props.glb

# Bakes the goldens with a build for 64-bit ARM, under QEMU. It needs Debian's gcc-aarch64-linux-gnu,
# libc6-dev-arm64-cross and qemu-user.
ARM := aarch64-unknown-linux-gnu
arm:
	rustup target list --installed | grep -q $(ARM) || rustup target add $(ARM)
	QEMU_LD_PREFIX=/usr/aarch64-linux-gnu EMULATOR=qemu-aarch64 \
		CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
		CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 \
		cargo test --locked --target $(ARM) --test product every_golden_bakes

# `make corpus CORPUS=DIR` bakes every heightmap in a folder into target/corpus.
corpus: release
	python3 tests/bench/corpus.py "$(SNOWBAKE)" "$(or $(CORPUS),$(error set CORPUS=DIR))" target/corpus

# `make lidar HEIGHTS=A.png SURVEY=B.png` fits the weather to surveyed snow. The scale is that of the
# Lakes basin unless it is given: metres a pixel, and the heights of black and white.
SCALE := 50 2300 3610.7
lidar: release $(VENV)/lint
	$(VENV)/bin/python tests/bench/lidar.py "$(SNOWBAKE)" "$(or $(HEIGHTS),$(error set HEIGHTS=FILE))" \
		"$(or $(SURVEY),$(error set SURVEY=FILE))" $(SCALE)

$(VENV)/%: tests/bench/requirements-%.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

target/baseline/$(BASELINE):
	rm -rf $(@D) && mkdir -p $(@D)
	git archive --output $(@D)/source.tar $(BASELINE) && tar -xf $(@D)/source.tar -C $(@D)
	$(MAKE) -C $(@D) release
	touch $@

$(CURDIR)/target/godot/godot:
	tests/conformance/install-godot $(@D)

$(NODE_MODULES): tests/conformance/package-lock.json
	cd tests/conformance && npm ci --no-audit --no-fund
	touch $@
