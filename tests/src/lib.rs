//! End-to-end tests. Those of the checker are in `checker/`, and their workspaces in `fixtures/`.

pub mod engine;

/// The pages whose blocks stand alone. `checker/guides.rs` follows those that form one program.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/history.md")]
    mod history {}
    #[doc = include_str!("../../docs/rollback.md")]
    mod rollback {}
    #[doc = include_str!("../../docs/states.md")]
    mod states {}
}
