//! Loads baked files in Bevy, and draws one picture of them without a window.
//!
//!     snowbake-bevy OUT.png EYE_X,Y,Z TARGET_X,Y,Z FILE.glb...

use bevy::app::ScheduleRunnerPlugin;
use bevy::asset::UnapprovedPathMode;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::window::ExitCondition;
use std::time::Duration;

const SIZE: [u32; 2] = [960, 540];
/// The frames that are drawn once all has loaded, for the scenes to be spawned and their meshes uploaded.
const SETTLING: u32 = 6;

#[derive(Resource)]
struct Job {
    out: String,
    eye: Vec3,
    target: Vec3,
    files: Vec<String>,
}

#[derive(Resource)]
struct Canvas(Handle<Image>);

fn main() -> AppExit {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let point = |text: &str| {
        Vec3::from_slice(
            &text.split(',').map(|part| part.parse().expect("a number")).collect::<Vec<_>>(),
        )
    };
    let job = Job {
        out: args[0].clone(),
        eye: point(&args[1]),
        target: point(&args[2]),
        files: args[3..].to_vec(),
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    App::new()
        .add_plugins((plugins, ScheduleRunnerPlugin::run_loop(Duration::from_millis(20))))
        .insert_resource(job)
        .insert_resource(ClearColor(Color::srgb(0.55, 0.7, 0.9)))
        .insert_resource(GlobalAmbientLight {
            color: Color::srgb(0.7, 0.8, 1.0),
            brightness: 450.0,
            ..default()
        })
        .add_systems(Startup, stage)
        .add_systems(Update, (add_mipmaps, capture))
        .run()
}

fn stage(
    mut commands: Commands,
    job: Res<Job>,
    assets: Res<AssetServer>,
    mut images: ResMut<Assets<Image>>,
) {
    for file in &job.files {
        commands
            .spawn(WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(file.clone()))));
    }
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::new(1.0, -0.55, -0.4), Vec3::Y),
    ));
    let canvas = images.add(Image::new_target_texture(
        SIZE[0],
        SIZE[1],
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    commands.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection {
            fov: 55f32.to_radians(),
            far: 5000.0,
            ..default()
        }),
        Tonemapping::None,
        Msaa::Off,
        RenderTarget::Image(canvas.clone().into()),
        Transform::from_translation(job.eye).looking_at(job.target, Vec3::Y),
    ));
    commands.insert_resource(Canvas(canvas));
}

/// Bevy makes none for a PNG, and without them tiling materials sparkle from afar.
fn add_mipmaps(mut images: ResMut<Assets<Image>>, canvas: Res<Canvas>) {
    let lacks_them = |image: &Image| {
        image.texture_descriptor.mip_level_count == 1
            && image.size().min_element() > 1
            && image.texture_descriptor.format.remove_srgb_suffix() == TextureFormat::Rgba8Unorm
    };
    let wanted = images.iter().filter(|(id, image)| *id != canvas.0.id() && lacks_them(image));
    for id in wanted.map(|(id, _)| id).collect::<Vec<_>>() {
        let Some(mut image) = images.get_mut(id) else { continue };
        let [mut width, mut height] = image.size().to_array().map(|side| side as usize);
        let Some(mut data) = image.data.take() else { continue };
        let mut start = 0;
        while width.min(height) > 1 {
            let (wide, next) = (width, data.len());
            (width, height) = (width / 2, height / 2);
            for index in 0..width * height * 4 {
                let (pixel, channel) = (index / 4, index % 4);
                let first = start + 8 * (pixel / width * wide + pixel % width) + channel;
                let sum: u32 = [0, 4, 4 * wide, 4 * wide + 4]
                    .map(|by| u32::from(data[first + by]))
                    .iter()
                    .sum();
                data.push(((sum + 2) / 4) as u8);
            }
            start = next;
            image.texture_descriptor.mip_level_count += 1;
        }
        image.data = Some(data);
    }
}

fn capture(
    mut commands: Commands,
    job: Res<Job>,
    canvas: Res<Canvas>,
    assets: Res<AssetServer>,
    roots: Query<&WorldAssetRoot>,
    mut frames: Local<u32>,
) {
    for root in &roots {
        let state = assets.recursive_dependency_load_state(&root.0);
        assert!(!state.is_failed() && !assets.load_state(&root.0).is_failed(), "{state:?}");
        if !state.is_loaded() {
            return;
        }
    }
    *frames += 1;
    if *frames == SETTLING {
        commands
            .spawn(Screenshot::image(canvas.0.clone()))
            .observe(save_to_disk(job.out.clone()))
            .observe(|_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::Success);
            });
    }
}
