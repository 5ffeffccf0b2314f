//! Rebuilds the program when a pack is added to `data/`, which Cargo would not notice by itself.

fn main() {
    println!("cargo::rerun-if-changed=data");
}
