//! Tests of everything below the page, in one program so that they link once.
#![cfg(not(target_arch = "wasm32"))]

mod advice;
mod browser;
mod chinese;
mod command_line;
mod comparison;
mod containers;
mod controllers;
mod diff;
mod downloads;
mod editor;
mod garbled_input;
mod identity;
mod indentation;
mod indexes;
mod keeping;
mod kubectl;
mod layers;
mod lessons;
mod limits;
mod map;
mod operator_advice;
mod operators;
mod page;
mod playground;
mod properties;
mod reopening;
mod runaways;
mod saving;
mod saving_formats;
mod shell;
mod support;
mod terminal;
mod transcripts;
mod translation;
