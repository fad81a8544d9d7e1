//! An `exec:` oracle that encodes RISC-V's branches. With --plant-fault it loses one bit.

fn encode(opcode: &str, operands: &[&str], faulty: bool) -> Option<u32> {
    let names = ["BEQ", "BNE", "", "", "BLT", "BGE", "BLTU", "BGEU"];
    let condition = names.iter().position(|name| *name == opcode)? as u32;
    let register = |at: usize| operands[at][1..].parse::<u32>().ok(); // X10
    let offset = operands[2].parse::<i32>().ok()? as u32;
    let bits = |lowest: u32, width: u32| (offset >> lowest) & ((1 << width) - 1);
    let bit_11 = if faulty { bits(12, 1) } else { bits(11, 1) };
    let target = (bits(12, 1) << 31) | (bits(5, 6) << 25) | (bits(1, 4) << 8) | (bit_11 << 7);
    Some(target | (register(1)? << 20) | (register(0)? << 15) | (condition << 12) | 0x63)
}

fn main() {
    let faulty = std::env::args().any(|word| word == "--plant-fault");
    println!(r#"{{"name": "emitter", "version": "1.0", "can": ["encode"]}}"#);
    for line in std::io::stdin().lines() {
        let line = line.expect("a question");
        // The strings of {"op": "encode", "opcode": "BEQ", "operands": ["X10", "X11", "-4"]}.
        // A larger program would use serde_json.
        let strings: Vec<&str> = line.split('"').skip(1).step_by(2).collect();
        match encode(strings[3], &strings[5..], faulty).map(u32::swap_bytes) {
            Some(bytes) => println!(r#"{{"status": "valid", "bytes": "{bytes:08x}"}}"#),
            None => println!(r#"{{"status": "unknown"}}"#),
        }
    }
}
