//! The board and what is on it. It only reads the world.

use std::f32::consts::TAU;

use defence::Defence;
use defence::board::{COLUMNS, Cell, Point, ROAD, ROWS};
use defence::clock::STEP;
use defence::contracts::*;
use defence::orders::TURRETS_TO_A_TOWER;
use defence::turrets::Weapon;
use ecs_runtime::prelude::*;
use macroquad::prelude::*;

use super::Game;
use super::pen::{self, *};

pub fn draw(game: &Game) {
    let world = &game.session.world;
    // What moves is drawn this far into its next step, so that it glides at any frame rate.
    let blend = world.resources().clock.owed.div_duration_f32(STEP).min(1.0);
    ground();
    for creep in &world.query::<dyn Creep, View<dyn Creep>>() {
        self::creep(&creep, blend);
    }
    keep();
    for (tower, cell) in &world.query::<dyn Tower, (Entity, &Cell)>() {
        self::tower(world, tower, at(cell.centre()));
    }
    for (weapon, point, goal) in &world.query::<dyn Shot, (&Weapon, &Point, &Facing)>() {
        let stats = weapon.stats();
        let centre = at(point.towards(goal.0, stats.speed * STEP.as_secs_f32() * blend));
        disc(centre, 0.09 + 0.05 * stats.blast, NIGHT);
        disc(centre, 0.06 + 0.05 * stats.blast, weapon_colour(*weapon));
    }
    for flash in &world.query::<dyn Flash, View<dyn Flash>>() {
        self::flash(*flash.cause(), at(*flash.point()), flash.fade().share_left());
    }
    let can_build = !game.is_rewinding && !world.resources().player.phase.is_over();
    if let Some(cell) = game.hovered().filter(|cell| can_build && !cell.is_road()) {
        preview(world, game.weapon, cell);
    }
}

fn ground() {
    clear_background(NIGHT);
    for cell in (0..COLUMNS * ROWS).map(|n| Cell(n % COLUMNS, n / COLUMNS)) {
        let (Cell(x, y), centre) = (cell, at(cell.centre()));
        square(centre, 1.0, Color::from_hex([0x2f5d47, 0x2c5843][(x + y) as usize % 2]));
        if (x * x * 3 + y * 7 + x * y) % 11 == 0 {
            for lean in [-0.1, 0.0, 0.1] {
                let root = centre + vec2(lean / 2.0, 0.2);
                line(root, root + vec2(lean, -0.2), 0.04, Color::from_hex(0x468062));
            }
        }
    }
    for (width, colour) in [(1.0, 0x244635), (0.9, 0x6f6049), (0.74, 0x857457)] {
        for [from, to] in ROAD.array_windows() {
            line(at(from.centre()), at(to.centre()), width, Color::from_hex(colour));
            disc(at(to.centre()), width / 2.0, Color::from_hex(colour));
        }
    }
}

fn keep() {
    let centre = at(ROAD[ROAD.len() - 1].centre());
    for (grow, colour) in [(0.06, NIGHT), (0.0, STONE)] {
        square(centre, 1.0 + 2.0 * grow, colour);
        for corner in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE] {
            disc(centre + corner * 0.45, 0.2 + grow, colour);
        }
    }
    square(centre, 0.66, SLATE);
    draw_poly(centre.x, centre.y, 4, 0.24, 0.0, ICE);
}

fn creep(creep: &impl Creep, blend: f32) {
    let is_chilled = creep.chill().is_some();
    let travelled = creep.travelled().0 + creep.breed().stride(is_chilled) * blend;
    let ahead = |by| at(Point::on_road(travelled + by).unwrap_or(*creep.point()));
    let (centre, heading) = (ahead(0.0), (ahead(0.2) - ahead(-0.2)).to_angle());
    let (sides, radius, colour) = breed_shape(*creep.breed());
    let turn = heading.to_degrees() + 9.0 * (travelled * 9.0).sin();
    if is_chilled {
        disc(centre, radius + 0.14, ICE.with_alpha(0.75));
    }
    draw_poly(centre.x, centre.y, sides, radius + 0.06, turn, NIGHT);
    draw_poly(centre.x, centre.y, sides, radius, turn, colour);
    for side in [-0.6, 0.6] {
        disc(centre + Vec2::from_angle(heading + side) * radius * 0.45, radius * 0.17, CHALK);
    }
    let &Health { left, full } = creep.health();
    if left < full {
        let bar = Rect::new(centre.x - radius, centre.y - radius - 0.22, 2.0 * radius, 0.08);
        fill(bar, NIGHT);
        fill(Rect { w: bar.w * left as f32 / full as f32, ..bar }, Color::from_hex(0x7bf08a));
    }
}

fn tower(world: &World<Defence>, tower: Entity<dyn Tower>, centre: Vec2) {
    square(centre + 0.05, 0.92, NIGHT.with_alpha(0.5));
    square(centre, 0.92, STONE);
    square(centre, 0.8, Color::from_hex(0x56647a));
    let mounted = world.lookup::<dyn Turret, MountedOn>();
    let count = mounted.of(&tower).count() as f32;
    let (spread, radius) = if count > 1.0 { (0.22, 0.15) } else { (0.0, 0.24) };
    for (index, turret) in mounted.of(&tower).filter_map(|turret| world.view(turret)).enumerate() {
        let seat = centre + Vec2::from_angle(TAU * (index as f32 / count + 1.0 / 12.0)) * spread;
        let recoil = turret.reloading().map_or(0.0, |reload| 0.35 * reload.share_left());
        let barrel = (at(turret.facing().0) - centre).normalize_or(Vec2::NEG_Y) * (1.0 - recoil);
        pen::turret(*turret.weapon(), seat, radius, barrel);
    }
}

/// `life` falls from 1 to 0.
fn flash(cause: Cause, centre: Vec2, life: f32) {
    let age = 1.0 - life;
    match cause {
        Cause::Hit(weapon) => {
            let radius = weapon.stats().blast.max(0.2) * age.sqrt();
            disc(centre, radius, weapon_colour(weapon).with_alpha(0.5 * life));
            ring(centre, radius, weapon_colour(weapon).with_alpha(life));
        }
        Cause::Kill(breed) => {
            let (_, radius, colour) = breed_shape(breed);
            for shard in 0..7 {
                let way = Vec2::from_angle(shard as f32 * TAU / 7.0 + centre.x * 9.0);
                square(centre + way * 3.0 * radius * age.sqrt(), radius * 0.6 * life, colour);
            }
            let (bounty, place) = (breed.traits().bounty, centre - Vec2::Y * (0.4 + 0.6 * age));
            write_centred(&format!("+{bounty}"), place, 0.5, COIN.with_alpha(life.sqrt()));
        }
        Cause::Breach => {
            fill(BOARD, BLOOD.with_alpha(0.2 * life));
            disc(centre, 2.0 * age, BLOOD.with_alpha(life));
        }
    }
}

/// The range and the price of what a click would build. On a full tower, the ranges that it has.
fn preview(world: &World<Defence>, weapon: Weapon, cell: Cell) {
    let mounted = world.lookup::<dyn Turret, MountedOn>();
    let tower = world.lookup::<dyn Tower, Cell>().of(&cell).next();
    let turrets = tower.map_or(Vec::new(), |tower| mounted.of(&tower).collect());
    let (centre, count) = (at(cell.centre()), turrets.len());
    if count == TURRETS_TO_A_TOWER {
        for &weapon in turrets.iter().filter_map(|&turret| world.get::<Weapon>(turret)) {
            ring(centre, weapon.range(count), weapon_colour(weapon).with_alpha(0.5));
        }
        return;
    }
    let price = weapon.price(count);
    let colour = if price <= world.resources().player.gold { COIN } else { BLOOD };
    disc(centre, weapon.range(count + 1), CHALK.with_alpha(0.08));
    ring(centre, weapon.range(count + 1), weapon_colour(weapon).with_alpha(0.8));
    square(centre, 0.92, CHALK.with_alpha(0.25));
    write_centred(&format!("-{price}"), centre - Vec2::Y * 0.6, 0.5, colour);
}
