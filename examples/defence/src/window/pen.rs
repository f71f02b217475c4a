//! Colours, shapes and text. Everything is measured in cells, and the camera scales it.

use defence::board::{COLUMNS, Point, ROWS};
use defence::creeps::Breed;
use defence::turrets::Weapon;
use macroquad::prelude::*;

pub const NIGHT: Color = Color::from_hex(0x141a23);
pub const SLATE: Color = Color::from_hex(0x2b3545);
pub const STONE: Color = Color::from_hex(0xa3b1c6);
pub const CHALK: Color = Color::from_hex(0xeef2f5);
pub const COIN: Color = Color::from_hex(0xffd35c);
pub const BLOOD: Color = Color::from_hex(0xff6262);
pub const ICE: Color = Color::from_hex(0x7fdcff);

pub const BOARD: Rect = Rect::new(0.0, 0.0, COLUMNS as f32, ROWS as f32);
/// The board, with a bar above it and one below.
pub const SCREEN: Rect = Rect::new(0.0, -1.0, BOARD.w, BOARD.h + 3.0);

fn window() -> Vec2 {
    vec2(screen_width(), screen_height()).max(Vec2::ONE)
}

/// The side of a pixel, when `SCREEN` is as large as the window allows.
fn pixel() -> f32 {
    (SCREEN.size() / window()).max_element()
}

pub fn fit_camera() -> Camera2D {
    let zoom = 2.0 / (pixel() * window());
    let camera = Camera2D { target: SCREEN.center(), zoom, ..Camera2D::default() };
    set_camera(&camera);
    camera
}

pub fn at(point: Point) -> Vec2 {
    vec2(point.0, point.1)
}

pub fn disc(centre: Vec2, radius: f32, colour: Color) {
    draw_poly(centre.x, centre.y, 40, radius, 0.0, colour);
}

pub fn ring(centre: Vec2, radius: f32, colour: Color) {
    draw_poly_lines(centre.x, centre.y, 64, radius, 0.0, 0.04, colour);
}

pub fn line(from: Vec2, to: Vec2, width: f32, colour: Color) {
    draw_line(from.x, from.y, to.x, to.y, width, colour);
}

pub fn fill(area: Rect, colour: Color) {
    draw_rectangle(area.x, area.y, area.w, area.h, colour);
}

pub fn square(centre: Vec2, side: f32, colour: Color) {
    fill(Rect::new(centre.x - side / 2.0, centre.y - side / 2.0, side, side), colour);
}

/// Writes from the left end of the baseline, and gives its right end.
pub fn write(text: &str, start: Vec2, size: f32, color: Color) -> Vec2 {
    let (font_size, pixel) = ((size / pixel()).round() as u16, pixel());
    let start = (start / pixel).round() * pixel;
    // The font is thin, so large text is written twice.
    for shift in 0..=u8::from(size > 0.4) {
        let style = TextParams { font_size, font_scale: pixel, color, ..TextParams::default() };
        draw_text_ex(text, start.x + pixel * f32::from(shift), start.y, style);
    }
    start + Vec2::X * width(text, size)
}

pub fn width(text: &str, size: f32) -> f32 {
    measure_text(text, None, (size / pixel()).round() as u16, pixel()).width
}

pub fn write_centred(text: &str, middle: Vec2, size: f32, colour: Color) {
    write(text, middle - Vec2::X * width(text, size) / 2.0, size, colour);
}

pub fn weapon_colour(weapon: Weapon) -> Color {
    match weapon {
        Weapon::Gun => COIN,
        Weapon::Frost => ICE,
        Weapon::Mortar => Color::from_hex(0xff9447),
    }
}

/// The number of its sides, its radius and its colour.
pub fn breed_shape(breed: Breed) -> (u8, f32, Color) {
    match breed {
        Breed::Grunt => (5, 0.24, Color::from_hex(0xff5a5a)),
        Breed::Runner => (3, 0.24, Color::from_hex(0xff7ac6)),
        Breed::Brute => (6, 0.33, Color::from_hex(0x9a6bff)),
        Breed::Boss => (8, 0.5, Color::from_hex(0xb3214f)),
    }
}

/// `barrel` points where it faces, and is shorter than 1 in recoil.
pub fn turret(weapon: Weapon, centre: Vec2, radius: f32, barrel: Vec2) {
    let (length, bore) = match weapon {
        Weapon::Gun => (2.0, 0.45),
        Weapon::Frost => (1.6, 0.7),
        Weapon::Mortar => (1.6, 1.1),
    };
    let (muzzle, colour) = (centre + barrel * radius * length, weapon_colour(weapon));
    line(centre, muzzle, radius * bore + 0.06, NIGHT);
    disc(centre, radius + 0.03, NIGHT);
    line(centre, muzzle - barrel * 0.03, radius * bore, CHALK);
    disc(centre, radius, colour);
    disc(centre, radius * 0.4, NIGHT.with_alpha(0.45));
}
