//! `ondeck serve`: runs the web server until a termination signal, and restarts it for a restore.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use clap::Args;
use serde_json::json;
use tokio::runtime::{self, Runtime};
use tokio_util::sync::CancellationToken;

use crate::api::paths::GmLinkPath;
use crate::backup::{RestoreOutcome, restore_backup};
use crate::cli::client::ServerAddressFile;
use crate::cli::data_directory::DataDirectoryArgs;
use crate::cli::error::{CliError, CliResult};
use crate::cli::output::styles::{BOLD, DIM};
use crate::cli::output::{print_error, print_line, write_json_line};
use crate::cli::termination::cancel_on_termination_signal;
use crate::store::{self, Token};
use crate::table::{self, TableService};
use crate::web::{RescueServer, Server};

const DEFAULT_IP: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const DEFAULT_PORT: u16 = 7420;
/// The number of consecutive ports, from [`DEFAULT_PORT`], that are tried when none is given.
const DEFAULT_PORT_COUNT: u16 = 10;
/// Lets the operating system choose a free port.
const EPHEMERAL_PORT: u16 = 0;

#[derive(Args)]
pub struct ServeArgs {
    /// Where to listen: IP, PORT or IP:PORT; port 0 picks a free one [default: 127.0.0.1:7420]
    #[arg(long, value_name = "ADDR", value_parser = parse_bind_address)]
    bind: Option<BindAddress>,
    /// A host name to answer to and to put in players' links; repeatable
    #[arg(id = "host", long = "host", value_name = "NAME")]
    host_names: Vec<String>,
    #[command(flatten)]
    data_directory: DataDirectoryArgs,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    /// Print the address and the GM's token as JSON
    #[arg(long)]
    json: bool,
}

impl ServeArgs {
    /// Returns whether a person is expected at the browser, as opposed to a script or a service
    /// manager, which needs a failure to end the process.
    fn is_interactive(&self) -> bool {
        !self.no_open && !self.json
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct BindAddress {
    ip: IpAddr,
    port: Option<u16>,
}

impl From<SocketAddr> for BindAddress {
    fn from(address: SocketAddr) -> Self {
        Self {
            ip: address.ip(),
            port: Some(address.port()),
        }
    }
}

impl Default for BindAddress {
    fn default() -> Self {
        Self {
            ip: DEFAULT_IP,
            port: None,
        }
    }
}

fn parse_bind_address(text: &str) -> Result<BindAddress, &'static str> {
    let text = text.replacen("localhost", "127.0.0.1", 1);
    if let Ok(address) = text.parse::<SocketAddr>() {
        Ok(address.into())
    } else if let Ok(ip) = text.parse() {
        Ok(BindAddress { ip, port: None })
    } else if let Ok(port) = text.trim_start_matches(':').parse() {
        Ok(BindAddress {
            ip: DEFAULT_IP,
            port: Some(port),
        })
    } else {
        Err("write it like 0.0.0.0:7420")
    }
}

/// What a restore passes to the server that starts after it.
#[derive(Default)]
struct RestartContext {
    /// The address of the server that stopped, which open pages reconnect to.
    address: Option<SocketAddr>,
    restore_outcome: Option<RestoreOutcome>,
    /// The server whose page waits for the GM's link.
    rescue_server: Option<RescueServer>,
}

pub fn run_server(args: &ServeArgs) -> CliResult<ExitCode> {
    let data_directory = args.data_directory.resolve_path()?;
    let shutdown = cancel_on_termination_signal(&data_directory)?;
    let mut context = RestartContext::default();
    while !shutdown.is_cancelled() {
        context = match TableService::open(&data_directory) {
            Ok(service) => serve_until_stopped(args, service, context, &shutdown)?,
            Err(error @ table::Error::Store(store::Error::Corrupt { .. }))
                if args.is_interactive() =>
            {
                print_error(format_args!("ondeck: {error}"));
                serve_rescue_page(&data_directory, &shutdown)?
            }
            Err(error) => return Err(explain_open_error(error, &data_directory)),
        };
    }
    Ok(ExitCode::SUCCESS)
}

/// Serves until `shutdown` is cancelled or the GM asks for a restore, which is then carried out.
fn serve_until_stopped(
    args: &ServeArgs,
    service: TableService,
    mut context: RestartContext,
    shutdown: &CancellationToken,
) -> CliResult<RestartContext> {
    let data_directory = service.get_data_directory().to_owned();
    let address_file = ServerAddressFile::new(&data_directory);
    let server = Server::new(service, args.host_names.clone())?;
    if let Some(outcome) = context.restore_outcome.take() {
        server.set_restore_outcome(outcome);
    }
    let runtime = build_runtime()?;
    let address = runtime.block_on(async {
        let bind_address = context.address.map(BindAddress::from).or(args.bind);
        start_listening(&server, bind_address.unwrap_or_default()).await
    })?;
    let url = format_local_url(address);
    address_file.write_url(&url)?;
    tracing::info!(%address, data_directory = %data_directory.display(), "server started");
    let gm_token = server.get_gm_token();
    if context.address.is_none() {
        announce_server(args, &url, &gm_token, &data_directory)?;
        let gm_link = format_gm_link(&url, &gm_token);
        match &context.rescue_server {
            Some(rescue_server) => rescue_server.redirect_browser(gm_link),
            None if !args.no_open => open_browser(gm_link),
            None => {}
        }
    }

    let restore_request = shutdown.run_until_cancelled(server.wait_for_restore_request());
    let restore_source = runtime.block_on(restore_request).flatten();
    // Closing can take longer than the system allows at shutdown, so the checkpoint comes first.
    if let Err(error) = store::checkpoint_database(&data_directory) {
        tracing::warn!(%error, "checkpoint failed");
    }
    address_file.remove_if_present();
    // The runtime's tasks share the server's state, so both must go for the database to close.
    drop(runtime);
    drop(server);
    let restore_result = restore_source.map(|source| restore_backup(&data_directory, &source));
    Ok(RestartContext {
        address: Some(address),
        restore_outcome: restore_result.map(RestoreOutcome::from),
        rescue_server: None,
    })
}

/// Offers the last good backup on a page, until it is restored or `shutdown` is cancelled.
fn serve_rescue_page(
    data_directory: &Path,
    shutdown: &CancellationToken,
) -> CliResult<RestartContext> {
    let rescue_server = RescueServer::start_listening(data_directory)?;
    let link = rescue_server.get_link();
    print_line(&format!(
        "\nTo repair it, open this page:\n\n  {BOLD}{link}{BOLD:#}\n"
    ))?;
    open_browser(link.to_owned());
    let restore = shutdown.run_until_cancelled(rescue_server.wait_for_restore());
    let restore_outcome = build_runtime()?.block_on(restore).flatten();
    Ok(RestartContext {
        address: None,
        restore_outcome,
        rescue_server: Some(rescue_server),
    })
}

fn build_runtime() -> io::Result<Runtime> {
    runtime::Builder::new_current_thread().enable_all().build()
}

/// Adds the other server's URL to `error` if that server has locked the data directory.
fn explain_open_error(error: table::Error, data_directory: &Path) -> CliError {
    match (error, ServerAddressFile::new(data_directory).read_url()) {
        (table::Error::Store(source @ store::Error::Locked(_)), Some(url)) => {
            CliError::AlreadyServing { url, source }
        }
        (error, _) => error.into(),
    }
}

/// Binds `server` and returns its address.
///
/// Without an explicit port, ports are tried in a fixed order, so that links survive a restart.
async fn start_listening(server: &Server, bind_address: BindAddress) -> CliResult<SocketAddr> {
    let BindAddress { ip, port } = bind_address;
    if port.is_none() {
        for candidate_port in DEFAULT_PORT..DEFAULT_PORT + DEFAULT_PORT_COUNT {
            match server.listen(SocketAddr::new(ip, candidate_port)).await {
                Ok(bound_address) => return Ok(bound_address),
                Err(error) => tracing::debug!(candidate_port, %error, "trying the next port"),
            }
        }
    }
    let port = port.unwrap_or(EPHEMERAL_PORT);
    let address = SocketAddr::new(ip, port);
    server
        .listen(address)
        .await
        .map_err(|source| match source.kind() {
            io::ErrorKind::AddrInUse => CliError::PortInUse { port, source },
            _ => CliError::Listen { address, source },
        })
}

/// Formats the URL at which this machine reaches a server that is bound to `address`.
fn format_local_url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}")
}

fn format_gm_link(url: &str, gm_token: &Token) -> String {
    let token = gm_token.expose_secret().into();
    format!("{url}{}", GmLinkPath { token })
}

/// Prints the GM's link.
fn announce_server(
    args: &ServeArgs,
    url: &str,
    gm_token: &Token,
    data_directory: &Path,
) -> io::Result<()> {
    let token = gm_token.expose_secret();
    let gm_link = format_gm_link(url, gm_token);
    let mut output = anstream::stdout();
    if args.json {
        write_json_line(&mut output, &json!({ "url": url, "token": token }))?;
    } else {
        let data_directory = data_directory.display();
        writeln!(
            output,
            "ondeck is running. Your screen (keep this link to yourself):"
        )?;
        writeln!(output, "\n  {BOLD}{gm_link}{BOLD:#}\n")?;
        writeln!(
            output,
            "{DIM}Saving to {data_directory}. Ctrl+C stops it.{DIM:#}"
        )?;
    }
    output.flush()
}

/// Uses a thread, because a text-mode browser blocks until it exits.
fn open_browser(link: String) {
    thread::spawn(move || {
        // Only the kind is logged, because the message can quote the link and so its token.
        if let Err(error) = webbrowser::open(&link) {
            tracing::warn!(kind = %error.kind(), "cannot open a browser");
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bind_address_takes_an_ip_a_port_or_both() {
        let cases = [
            ("0.0.0.0:80", "0.0.0.0", Some(80)),
            ("localhost", "127.0.0.1", None),
            ("::1", "::1", None),
            (":80", "127.0.0.1", Some(80)),
            ("80", "127.0.0.1", Some(80)),
        ];
        for (text, ip, port) in cases {
            let ip = ip.parse().unwrap();
            assert_eq!(parse_bind_address(text), Ok(BindAddress { ip, port }));
        }
        assert!(parse_bind_address("everywhere").is_err());
    }
}
