"""An `exec:` oracle that decodes RISC-V's branches. With --plant-fault it misplaces one bit."""
import json
import sys

NAMES = {0: "beq", 1: "bne", 4: "blt", 5: "bge", 6: "bltu", 7: "bgeu"}
OFFSET_BIT_11 = 31 if "--plant-fault" in sys.argv else 7


def decode(code: bytes) -> dict[str, object]:
    word = int.from_bytes(code[:4], "little")

    def bits(lowest: int, width: int) -> int:
        return (word >> lowest) & ((1 << width) - 1)

    if bits(0, 7) != 0x63:
        return {"status": "unknown"}  # To have no opinion is not to refuse.
    if len(code) < 4 or bits(12, 3) not in NAMES:
        return {"status": "refused"}
    offset = bits(8, 4) * 2 + bits(25, 6) * 32 + bits(OFFSET_BIT_11, 1) * 2048 - bits(31, 1) * 4096
    text = f"{NAMES[bits(12, 3)]} x{bits(15, 5)}, x{bits(20, 5)}, {offset}"
    return {"status": "valid", "length": 4, "text": text}


print(json.dumps({"name": "branches", "version": "1.0", "can": ["decode"]}), flush=True)
for line in sys.stdin:
    print(json.dumps(decode(bytes.fromhex(json.loads(line)["bytes"]))), flush=True)
