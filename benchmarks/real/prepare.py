"""Fill a folder with real models: Whisper, synthesised speech, and a llama.cpp server with a small model.

Usage: python benchmarks/real/prepare.py FOLDER

Needs about 3 GB, and micromamba unless llama.cpp is on the PATH. What is already there is kept.
"""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
WHISPER = "openai/whisper-base"
TOOLS = ["torch==2.13.0", "transformers", "ctranslate2", "gguf", "piper-tts", "av"]


def run(*command):
    print(Path(command[0]).name, "...", flush=True)
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def llama_program(folder, name):
    return shutil.which(name) or folder / "llama" / "bin" / name


def prepare(folder):
    tools = folder / "tools" / "bin"
    if not (tools / "piper").exists():
        run(sys.executable, "-m", "venv", tools.parent)
        run(tools / "pip", "install", "--quiet", *TOOLS)
    if not (folder / "whisper" / "model.bin").exists():
        run(
            *(tools / "ct2-transformers-converter", "--model", WHISPER, "--quantization", "int8", "--force"),
            *(
                "--output_dir",
                folder / "whisper",
                "--copy_files",
                "tokenizer.json",
                "preprocessor_config.json",
            ),
        )
    run(tools / "python", HERE / "speak.py", folder / "speech")
    if not Path(llama_program(folder, "llama-server")).exists():
        run("micromamba", "create", "-qy", "-p", folder / "llama", "-c", "conda-forge", "llama.cpp=*=cpu*")
    if not (folder / "chat.gguf").exists():
        run(tools / "python", HERE / "to_gguf.py", folder / "full.gguf")
        run(llama_program(folder, "llama-quantize"), folder / "full.gguf", folder / "chat.gguf", "Q8_0")
        (folder / "full.gguf").unlink()


def product(folder):
    """A Python that has this checkout with its `whisper` extra."""
    scripts = folder / "product" / "bin"
    if not scripts.exists():
        run(sys.executable, "-m", "venv", scripts.parent)
    run(scripts / "pip", "install", "--quiet", "--editable", f"{HERE.parent.parent}[whisper]")
    return scripts / "python"


if __name__ == "__main__":
    prepare(Path(sys.argv[1]).expanduser().resolve())
