//! The frame loop: it turns keys and clicks into orders, and has the world drawn.

mod hud;
mod pen;
mod scene;

use std::time::Duration;

use defence::board::{Cell, Point};
use defence::orders::{Order, Reply};
use defence::turrets::Weapon;
use defence::{Defence, Session};
use ecs_runtime::prelude::*;
use macroquad::prelude::*;

/// How many times faster than play both rewind and fast forward are.
const HASTE: u32 = 3;

/// What differs between a desktop and a web page.
pub trait Platform {
    fn save(&self, world: &World<Defence>) -> SystemResult;
    fn load(&self) -> SystemResult<World<Defence>>;
    /// Repeats a notice as text, where there is a place for that.
    fn announce(&self, _notice: &str) {}
}

struct Game {
    session: Session,
    weapon: Weapon,
    pointer: Vec2,
    is_rewinding: bool,
    /// The latest reply, and when it came.
    notice: Option<(Reply, f64)>,
}

pub fn open(session: Session, platform: impl Platform + 'static) {
    let settings = Conf {
        window_title: "Defence".into(),
        window_width: 960,
        window_height: 720,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    };
    let mut game = Game {
        session,
        weapon: Weapon::Gun,
        pointer: Vec2::ZERO,
        is_rewinding: false,
        notice: None,
    };
    macroquad::Window::from_config(settings, async move {
        platform.announce("Ready");
        loop {
            game.pointer = pen::fit_camera().screen_to_world(mouse_position().into());
            let reply = game.update(&platform);
            if let Some(reply) = reply.unwrap_or_else(|error| Some(Reply(Err(error.to_string())))) {
                let (Ok(text) | Err(text)) = &reply.0;
                platform.announce(text);
                game.notice = Some((reply, get_time()));
            }
            scene::draw(&game);
            hud::draw(&game);
            next_frame().await;
        }
    });
}

impl Game {
    fn update(&mut self, platform: &impl Platform) -> SystemResult<Option<Reply>> {
        let say = |text: &str| Ok(Some(Reply(Ok(text.into()))));
        let is_click = is_mouse_button_pressed(MouseButton::Left);
        for (index, key) in [KeyCode::Key1, KeyCode::Key2, KeyCode::Key3].into_iter().enumerate() {
            if is_key_pressed(key) || is_click && hud::card(index).contains(self.pointer) {
                self.weapon = Weapon::ALL[index];
            }
        }
        let state = self.session.world.resources_mut();
        state.clock.paused ^= is_key_pressed(KeyCode::Space);
        if is_key_pressed(KeyCode::Enter) && state.player.phase.is_over() {
            self.session = Session::new(state.invasion.waves.clone());
        }
        if is_key_pressed(KeyCode::S) {
            let saved = platform.save(&self.session.world);
            saved.map_err(|error| format!("Not saved: {error}"))?;
            return say("Saved");
        }
        if is_key_pressed(KeyCode::L) {
            let world = platform.load().map_err(|error| format!("Not loaded: {error}"))?;
            self.session = world.into();
            self.session.world.resources_mut().clock.paused = true;
            return say("Loaded");
        }

        let frame = Duration::try_from_secs_f32(get_frame_time()).unwrap_or_default();
        self.is_rewinding = is_key_down(KeyCode::R);
        if self.is_rewinding {
            return self.session.rewind(frame * HASTE).map(|()| None);
        }
        let order = match self.hovered() {
            Some(cell) if is_click => Some(Order::Build(self.weapon, cell)),
            Some(cell) if is_mouse_button_pressed(MouseButton::Right) => Some(Order::Sell(cell)),
            _ => is_key_pressed(KeyCode::N).then_some(Order::CallWave),
        };
        let speed = if is_key_down(KeyCode::F) { HASTE } else { 1 };
        let lives = self.session.world.resources().player.lives;
        let reply = self.session.play(frame * speed, order)?;
        if self.session.world.resources().player.lives < lives {
            return Err("The keep is hit! Hold R to turn back time".into());
        }
        Ok(reply)
    }

    fn hovered(&self) -> Option<Cell> {
        Some(Point(self.pointer.x, self.pointer.y).cell()).filter(|cell| cell.is_on_board())
    }
}
