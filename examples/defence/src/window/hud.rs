//! The bars above and below the board, and the words over it.

use defence::orders::Reply;
use defence::turrets::Weapon;
use defence::{Defence, Phase};
use macroquad::prelude::*;

use super::Game;
use super::pen::*;

const SMALL: f32 = 1.0 / 3.0;
const MEDIUM: f32 = 0.5;
const LARGE: f32 = 2.0 / 3.0;

const KEYS: [(&str, &str); 8] = [
    ("Click", "build"),
    ("Right click", "sell"),
    ("N", "next wave"),
    ("Space", "pause"),
    ("Hold R", "rewind"),
    ("Hold F", "faster"),
    ("S", "save"),
    ("L", "load"),
];

/// The button of the weapon with this index.
pub fn card(index: usize) -> Rect {
    Rect::new(0.2 + 6.6 * index as f32, BOARD.h + 0.15, 6.4, 1.1)
}

pub fn draw(game: &Game) {
    let state = game.session.world.resources();
    // A frame hides what sticks out of the board.
    draw_rectangle_lines(-10.0, -10.0, BOARD.w + 20.0, BOARD.h + 20.0, 20.0, NIGHT);
    status(state);
    shop(game.weapon, state.player.gold);
    let mut cursor = vec2(0.3, BOARD.h + 1.72);
    for (key, action) in KEYS {
        cursor = write(key, cursor, SMALL, CHALK) + Vec2::X * 0.15;
        cursor = write(action, cursor, SMALL, STONE) + Vec2::X * 0.5;
    }

    let score = state.player.score;
    let again = format!("Score {score}. Press Enter to play again, or hold R to rewind.");
    if game.is_rewinding {
        fill(BOARD, ICE.with_alpha(0.15));
        let left = game.session.reach().as_secs_f32();
        label(&format!("<< Rewinding, {left:.1} s left"), 0.8, ICE);
    } else if state.player.phase == Phase::Won {
        banner("The keep stands!", &again, COIN);
    } else if state.player.phase == Phase::Lost {
        banner("The keep has fallen", &again, BLOOD);
    } else if state.clock.paused {
        label("Paused. You can still build. Space goes on.", 0.8, CHALK);
    } else if state.player.phase == Phase::Preparing {
        label("Defend the keep! Click beside the road to build a turret.", 0.8, CHALK);
        label("A tower holds three turrets, and each adds to its range.", 1.5, CHALK);
    } else if let (Some(seconds), Some(wave)) = (state.invasion.countdown(), state.invasion.wave())
    {
        let groups = wave.groups.iter().map(|group| format!("{:?} x{}", group.breed, group.count));
        label(&format!("In {seconds} s: {}", Vec::from_iter(groups).join(", ")), 0.8, CHALK);
    }
    match &game.notice {
        Some((_, since)) if get_time() - since > 3.0 => {}
        Some((Reply(Ok(text)), _)) => label(text, BOARD.h - 0.5, CHALK),
        Some((Reply(Err(text)), _)) => label(text, BOARD.h - 0.5, BLOOD),
        None => {}
    }
}

fn status(Defence { player, invasion, .. }: &Defence) {
    let waves = invasion.waves.len();
    let figures = [
        ("Lives", player.lives.to_string(), BLOOD),
        ("Gold", player.gold.to_string(), COIN),
        ("Wave", format!("{}/{waves}", waves.min(invasion.beaten + 1)), ICE),
        ("Score", player.score.to_string(), CHALK),
    ];
    for (index, (name, figure, colour)) in figures.into_iter().enumerate() {
        let end = write(name, vec2(0.3 + 5.3 * index as f32, -0.32), MEDIUM, STONE);
        write(&figure, end + Vec2::X * 0.25, LARGE, colour);
    }
}

fn shop(chosen: Weapon, gold: u32) {
    for (index, weapon) in Weapon::ALL.into_iter().enumerate() {
        let (area, price) = (card(index), weapon.price(0));
        let virtue = match weapon {
            Weapon::Gun => "Quick, but weak against armour",
            Weapon::Frost => "Slows all that it splashes",
            Weapon::Mortar => "Slow, far, and hits a crowd",
        };
        fill(area, SLATE);
        if weapon == chosen {
            draw_rectangle_lines(area.x, area.y, area.w, area.h, 0.1, weapon_colour(weapon));
        }
        turret(weapon, area.point() + vec2(0.55, 0.6), 0.24, vec2(0.8, -0.6));
        let (name, corner) = (format!("[{}] {weapon:?} ", index + 1), area.point());
        let end = write(&name, corner + vec2(1.25, 0.48), MEDIUM, CHALK);
        write(&price.to_string(), end, MEDIUM, if price <= gold { COIN } else { BLOOD });
        write(virtue, corner + vec2(1.25, 0.88), SMALL, STONE);
    }
}

/// A line of text over the board, made smaller if it would not fit.
fn label(text: &str, baseline: f32, colour: Color) {
    let size = MEDIUM * (0.95 * BOARD.w / width(text, MEDIUM)).min(1.0);
    let (middle, length) = (BOARD.center().x, width(text, size) + 0.5);
    fill(Rect::new(middle - length / 2.0, baseline - 0.48, length, 0.7), NIGHT.with_alpha(0.8));
    write_centred(text, vec2(middle, baseline), size, colour);
}

fn banner(title: &str, advice: &str, colour: Color) {
    fill(BOARD, NIGHT.with_alpha(0.7));
    write_centred(title, BOARD.center() - Vec2::Y * 0.3, 5.0 / 3.0, colour);
    write_centred(advice, BOARD.center() + Vec2::Y * 0.8, MEDIUM, CHALK);
}
