-- Runs once, as the user scits, when PostgreSQL or TimescaleDB finds its volume empty.
\getenv password READER_PASSWORD

-- Grafana's account can read the tables that the gateway will make, and nothing else.
CREATE ROLE grafana LOGIN PASSWORD :'password';
ALTER ROLE grafana SET statement_timeout = '1min';
-- Compiling a query would take longer than running it.
ALTER ROLE grafana SET jit = off;
ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO grafana;

-- TimescaleDB's image has put its extension into the template.
CREATE DATABASE benchmark;
