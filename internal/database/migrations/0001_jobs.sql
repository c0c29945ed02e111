-- +goose Up
CREATE TABLE jobs (name TEXT PRIMARY KEY, ran_at BIGINT NOT NULL);
