// The explorer's HTTP server. It knows nothing of worlds, and is the only user of cpp-httplib.
#pragma once

#include <tessera/explorer/detail/guards.hpp>
#include <tessera/explorer/detail/httplib.hpp>
#include <tessera/explorer/detail/page_files.hpp>

#include <functional>
#include <thread>

namespace tessera::detail::exploring {

/// Serves the page's files, and passes each `POST /api/ROUTE` that gets past the guards to a
/// function. It does all that on threads of its own.
class http_server {
public:
    static constexpr std::size_t most_body_bytes = 65'536;

    struct response {
        int status;
        std::string json;
    };
    using handler = std::function<response(const std::string& route, const std::string& body)>;

    http_server(explorer_options options, handler answer)
        : options_{std::move(options)}, answer_{std::move(answer)} {
        if (options_.token.empty()) { options_.token = random_token(); }
        if (!is_valid_token(options_.token)) {
            error_ = "the explorer's token must be 16 to 128 letters, digits, '-' and '_'. Give "
                     "such a token, or none for a random one.";
            return;
        }
        set_limits();
        set_routes();
        listen();
    }
    http_server(const http_server&) = delete;
    http_server& operator=(const http_server&) = delete;
    ~http_server() {
        server_.stop();
        if (listener_.joinable()) { listener_.join(); }
    }

    /// Exactly one of these two is empty.
    [[nodiscard]] const std::string& url() const noexcept { return url_; }
    [[nodiscard]] const std::string& error() const noexcept { return error_; }

private:
    void set_limits() {
        server_.new_task_queue = [] {
            constexpr std::size_t idle_threads = 2;
            constexpr std::size_t most_threads = 32;
            constexpr std::size_t most_waiting = 64;
            return new httplib::ThreadPool{idle_threads, most_threads, most_waiting};
        };
        server_.set_payload_max_length(most_body_bytes);
        server_.set_read_timeout(2).set_write_timeout(2).set_keep_alive_timeout(2);
        server_.set_tcp_nodelay(true);
        // The library's default, SO_REUSEPORT, would let two games share a port with no error.
        // On Windows, SO_REUSEADDR does the same.
        server_.set_socket_options([]([[maybe_unused]] socket_t socket) {
#if !defined(_WIN32)
            httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1);
#endif
        });
    }

    void set_routes() {
        server_.set_default_headers(
            {{"Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; "
                                         "form-action 'none'; frame-ancestors 'none'"},
             {"Cross-Origin-Resource-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"},
             {"Referrer-Policy", "same-origin"},
             {"Cache-Control", "no-store"}});
        server_.set_pre_routing_handler([this](const httplib::Request& in, httplib::Response& out) {
            return admits(in, out) ? httplib::Server::HandlerResponse::Unhandled
                                   : httplib::Server::HandlerResponse::Handled;
        });
        for (const page_file& file : page_files) {
            server_.Get(std::string{file.path},
                        [&file](const httplib::Request& /*in*/, httplib::Response& out) {
                            out.set_content(file.text.data(), file.text.size(), file.media_type);
                        });
        }
        server_.Post("/api/:route", [this](const httplib::Request& in, httplib::Response& out) {
            response answered = answer_(in.path_params.at("route"), in.body);
            out.status = answered.status;
            out.set_content(std::move(answered.json), "application/json");
        });
    }

    /// It is asked before the body is read. Scripts and styles hold nothing of the game, and a
    /// browser fetches them without the token.
    [[nodiscard]] bool admits(const httplib::Request& in, httplib::Response& out) const {
        const auto refuse = [&](int status, const std::string& why) {
            out.status = status;
            out.set_header("Connection", "close");
            out.set_content(R"({"error":")" + why + R"("})", "application/json");
            return false;
        };
        const std::string host = in.get_header_value("Host");
        if (!is_own_host(host, options_.address)) {
            return refuse(403, "The Host header does not name this server. Use the game's URL.");
        }
        if (in.has_header("Origin") && in.get_header_value("Origin") != "http://" + host) {
            return refuse(403, "Other web pages may not use the explorer.");
        }
        const bool is_open = in.method == "GET" && in.path.starts_with("/page/");
        if (!is_open && !is_same_token(in.get_param_value("token"), options_.token) &&
            !is_same_token(in.get_header_value("Authorization"), "Bearer " + options_.token)) {
            return refuse(401, "The token is missing or wrong. Use the URL that the game printed.");
        }
        return true;
    }

    void listen() {
        int port = options_.port;
        if (port == 0) {
            port = server_.bind_to_any_port(options_.address);
        } else if (!server_.bind_to_port(options_.address, port)) {
            port = -1;
        }
        if (port < 0) {
            error_ = "the explorer cannot listen on port " + std::to_string(options_.port) +
                     " of \"" + options_.address +
                     "\": the port is in use or reserved, or the address is not this machine's. "
                     "Choose another, or port 0 for any that is free.";
            return;
        }
        url_ = "http://" + host_in_url(options_.address) + ':' + std::to_string(port) +
               "/?token=" + options_.token;
        listener_ = std::thread{[this] { server_.listen_after_bind(); }};
        server_.wait_until_ready(); // `stop` does nothing before then
    }

    explorer_options options_;
    handler answer_;
    std::string url_;
    std::string error_;
    httplib::Server server_;
    std::thread listener_;
};

} // namespace tessera::detail::exploring
