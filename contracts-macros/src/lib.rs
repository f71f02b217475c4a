//! The macros of `ecs-runtime`.
