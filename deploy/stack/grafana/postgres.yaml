# For PostgreSQL and TimescaleDB alike.
apiVersion: 1
datasources:
  - name: SciTS
    uid: scits
    type: grafana-postgresql-datasource
    access: proxy
    isDefault: true
    url: ${DATABASE_HOST}:5432
    user: grafana
    jsonData:
      database: scits
      sslmode: disable
      postgresVersion: 1500
      maxOpenConns: 20
    secureJsonData:
      password: $READER_PASSWORD
