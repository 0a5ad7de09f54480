import { join } from 'node:path';

/**
 * Each sandbox gets an empty, writable copy of these. A project inside the host's copy is still reachable.
 */
export const scratchFolders = ['/tmp', '/dev/shm'];

/** These hold the host's sockets, processes and terminals. No profile can show them. */
export const sealedFolders = ['/run', '/var/run', '/proc', '/dev'];

/** Ordinary storage inside a sealed folder. */
export const storageInSealedFolders = ['/run/media', '/dev/shm'];

const credentials = `
  .ssh .gnupg .password-store .pki .local/share/keyrings .local/share/kwalletd .Xauthority
  .aws .azure .oci .kube .docker .config/containers/auth.json .config/gcloud .config/doctl .config/rclone
  .s3cfg .boto .vault-token .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json
  .netrc .git-credentials .git-credential-cache .cache/git/credential .config/git/credentials
  .config/gh .config/hub .config/glab-cli .config/op .op .1password .config/sops .pgpass .my.cnf
  .npmrc .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml
  .cache/huggingface/token .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json
  .local/share/opencode/auth.json .local/share/kilo/auth.json .local/share/crush/crush.json
  .qwen/oauth_creds.json .pi/agent/auth.json .copilot/config.json .continue/auth.json .cline/data/secrets.json
  .config/github-copilot .mozilla .config/google-chrome .config/chromium`
  .trim()
  .split(/\s+/);

export function credentialPaths(home: string): string[] {
  return credentials.map((name) => join(home, name));
}

/**
 * Environment variables that point to sockets, or socket directories, that a sandbox cannot or must not
 * reach.
 */
export const socketVariables = `
  TMUX TMUX_PANE LEASEMUX_SOCKET STY ZELLIJ SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO GNOME_KEYRING_CONTROL
  DBUS_SESSION_BUS_ADDRESS DBUS_SYSTEM_BUS_ADDRESS XDG_RUNTIME_DIR NOTIFY_SOCKET SESSION_MANAGER
  DISPLAY WAYLAND_DISPLAY XAUTHORITY SWAYSOCK I3SOCK PULSE_SERVER DOCKER_HOST CONTAINER_HOST
  NVIM NVIM_LISTEN_ADDRESS KITTY_LISTEN_ON WEZTERM_UNIX_SOCKET ALACRITTY_SOCKET WSL_INTEROP
  VSCODE_IPC_HOOK VSCODE_IPC_HOOK_CLI VSCODE_GIT_IPC_HANDLE`
  .trim()
  .split(/\s+/);
