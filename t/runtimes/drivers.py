"""How each runtime is installed, pointed at the scripted model, and asked to call a tool."""

import json
import os
import subprocess
import time
import urllib.request
from abc import ABC, abstractmethod
from pathlib import Path

from model import Call, Model

SUBTASK = "[sub] Look around."


class Driver(ABC):
    name: str
    package: str
    binary: str  # below node_modules

    def __init__(self, packages: Path, folder: Path, model: Model) -> None:
        self.program = str(packages / self.name / "node_modules" / self.binary)
        self.model, self.home, self.project = model, folder / "home", folder / "app"
        for made in self.home, self.project, folder / "tmp":
            made.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "LANG": "C.UTF-8",
        }
        self.env.update(PATH=os.environ["PATH"], SHELL="/bin/bash")
        # A login shell resets PATH.
        self.write_home(".profile", f"PATH='{os.environ['PATH']}'\n")

    def write_home(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def run(
        self, *argv: str, cwd: Path | None = None
    ) -> subprocess.CompletedProcess[str]:
        cwd = cwd or self.project
        env = {**self.env, "PWD": str(cwd)}
        done = subprocess.run(
            argv,
            cwd=cwd,
            env=env,
            input="",
            capture_output=True,
            text=True,
            timeout=180,
        )
        with open(self.home.parent / "log", "a") as log:
            print("$", *argv, f"\n{done.stdout}{done.stderr}", file=log)
        return done

    @abstractmethod
    def configure(self) -> None:
        ...

    @abstractmethod
    def ask(self, prompt: str, *options: str) -> None:
        ...

    def ask_in_worktree(self, prompt: str) -> None:
        self.ask(prompt, "--worktree", "side")

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run it"})

    @abstractmethod
    def edit(self, path: Path, old: str, new: str) -> list[Call]:
        ...

    @abstractmethod
    def delegate(self) -> list[Call]:
        ...


class Claude(Driver):
    name = "claude"
    package = "@anthropic-ai/claude-code@2.1.358"
    binary = "@anthropic-ai/claude-code-linux-x64/claude"

    def configure(self) -> None:
        self.env.update(ANTHROPIC_BASE_URL=self.model.url, ANTHROPIC_API_KEY="none")
        self.env.update(
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1", DISABLE_AUTOUPDATER="1"
        )
        self.env.update(CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL="1")

    def ask(self, prompt: str, *options: str) -> None:
        allow = "--permission-mode", "acceptEdits", "--allowedTools", "Bash"
        self.run(self.program, "-p", prompt, *options, *allow)

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def edit(self, path: Path, old: str, new: str) -> list[Call]:
        file = {"file_path": str(path)}
        return [
            Call("Read", file),
            Call("Edit", {**file, "old_string": old, "new_string": new}),
        ]

    def delegate(self, **more: str) -> list[Call]:
        task = {
            "description": "Look",
            "prompt": SUBTASK,
            "subagent_type": "general-purpose",
        }
        return [Call("Agent", {**task, "run_in_background": False, **more})]


class Codex(Driver):
    name = "codex"
    package = "@openai/codex@0.177.4"
    binary = ".bin/codex"

    def configure(self) -> None:
        off = "apps plugins remote_plugin daemon_auto_start daemon_updates api_key_model_discovery"
        settings = [
            'model = "gpt-6.3-astra"',
            'model_provider = "scripted"',
            'web_search = "disabled"',
            "check_for_update_on_startup = false",
            "analytics.enabled = false",
            "feedback.enabled = false",
            'otel.metrics_exporter = "none"',
            *(f"features.{feature} = false" for feature in off.split()),
            "[model_providers.scripted]",
            'name = "scripted"',
            f'base_url = "{self.model.url}/v1"',
            'env_key = "SCRIPTED_KEY"',
            'wire_api = "responses"',
        ]
        self.env["SCRIPTED_KEY"] = "none"
        self.write_home(".codex/config.toml", "\n".join(settings) + "\n")
        self.approve()

    def approve(self) -> None:
        """Trusts the folder and the hooks as a user does, on Codex's own screen."""
        tmux = "tmux", "-S", str(self.home / "tmux")
        dialogue = {
            "Trust and continue": ["Enter"],
            "Hooks need review": ["Down", "Enter"],
        }
        self.run(
            *tmux, "new", "-d", "-x", "160", "-y", "50", self.program, "--no-daemon"
        )
        try:
            for awaited, keys in {**dialogue, "Ask Codex": []}.items():
                deadline = time.monotonic() + 60
                while awaited not in self.run(*tmux, "capture-pane", "-p").stdout:
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"Codex never showed '{awaited}'")
                    time.sleep(0.3)
                for key in keys:
                    time.sleep(1)
                    self.run(*tmux, "send-keys", key)
            time.sleep(2)
        finally:
            self.run(*tmux, "kill-session")

    def ask(self, prompt: str, *options: str) -> None:
        self.run(self.program, "exec", "-s", "workspace-write", *options, prompt)

    def ask_in_worktree(self, prompt: str) -> None:
        self.ask(prompt, "--worktree")

    def shell(self, command: str) -> Call:
        return Call(
            "exec", f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}));"
        )

    def edit(self, path: Path, old: str, new: str) -> list[Call]:
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return [Call("exec", f"text(await tools.apply_patch({json.dumps(patch)}));")]

    def delegate(self) -> list[Call]:
        task = {"task_name": "look", "message": SUBTASK, "fork_turns": "none"}
        return [
            Call("collaboration.spawn_agent", task),
            Call("collaboration.wait_agent", {"timeout_ms": 30000}),
        ]


class Copilot(Driver):
    name = "copilot"
    package = "@github/copilot@1.0.102"
    binary = "@github/copilot-linux-x64/copilot"

    def configure(self) -> None:
        self.env.update(COPILOT_OFFLINE="true", COPILOT_AUTO_UPDATE="false")
        self.env.update(
            COPILOT_MODEL="claude-sonnet-4.5", COPILOT_PROVIDER_API_KEY="none"
        )
        self.env.update(COPILOT_PROVIDER_BASE_URL=f"{self.model.url}/v1")

    def ask(self, prompt: str, *options: str) -> None:
        allow = "--trust-folder", "--allow-all-tools", "--disable-client-telemetry"
        self.run(self.program, "-p", prompt, *options, *allow)

    def edit(self, path: Path, old: str, new: str) -> list[Call]:
        return [Call("edit", {"path": str(path), "old_str": old, "new_str": new})]

    def delegate(self) -> list[Call]:
        task = {"name": "look", "description": "Look", "prompt": SUBTASK}
        return [Call("task", {**task, "agent_type": "general-purpose", "mode": "sync"})]


class OpenCode(Driver):
    name = "opencode"
    package = "opencode-ai@1.19.5"
    binary = "opencode-linux-x64/bin/opencode"

    def configure(self) -> None:
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "none"}
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"m": {}},
            "options": options,
        }
        settings = {
            "model": "scripted/m",
            "provider": {"scripted": provider},
            "share": "disabled",
        }
        settings["enabled_providers"] = ["scripted"]
        self.write_home(".config/opencode/opencode.json", json.dumps(settings))
        for what in "AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS":
            self.env[f"OPENCODE_DISABLE_{what}"] = "1"
        self.env.update(npm_config_offline="true", npm_config_registry=self.model.url)

    def ask(self, prompt: str, *options: str) -> None:
        self.run(self.program, "run", *options, prompt)

    def ask_in_worktree(self, prompt: str) -> None:
        """Only its server makes worktrees."""
        argv = self.program, "serve", "--hostname", "127.0.0.1", "--port", "8400"
        url = "http://127.0.0.1:8400/experimental/worktree"
        request = urllib.request.Request(
            url, b"{}", {"content-type": "application/json"}
        )
        server = subprocess.Popen(
            argv, cwd=self.project, env=self.env, stdout=subprocess.PIPE
        )
        try:
            next(line for line in server.stdout or () if b"listening" in line)
            side = Path(
                json.load(urllib.request.urlopen(request, timeout=60))["directory"]
            )
            deadline = time.monotonic() + 60
            while not (side / "AGENTS.md").exists() and time.monotonic() < deadline:
                time.sleep(0.3)
        finally:
            server.terminate()
            server.wait()
        self.run(self.program, "run", prompt, cwd=side)

    def edit(self, path: Path, old: str, new: str) -> list[Call]:
        file = {"filePath": str(path)}
        return [
            Call("read", file),
            Call("edit", {**file, "oldString": old, "newString": new}),
        ]

    def delegate(self) -> list[Call]:
        task = {"description": "Look", "prompt": SUBTASK, "subagent_type": "general"}
        return [Call("task", task)]


DRIVERS = {driver.name: driver for driver in (Claude, Codex, Copilot, OpenCode)}
