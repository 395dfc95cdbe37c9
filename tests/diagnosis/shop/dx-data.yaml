apiVersion: v1
kind: Namespace
metadata:
  name: dx-data
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
  namespace: dx-data
  labels:
    app: postgres
spec:
  clusterIP: None
  selector:
    app: postgres
  ports:
  - name: postgres
    port: 5432
    targetPort: postgres
---
apiVersion: v1
kind: Service
metadata:
  name: olap
  namespace: dx-data
  labels:
    app: olap
spec:
  selector:
    app: olap
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: feature-store
  namespace: dx-data
  labels:
    app: feature-store
spec:
  selector:
    app: feature-store
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: zookeeper
  namespace: dx-data
  labels:
    app: zookeeper
spec:
  clusterIP: None
  selector:
    app: zookeeper
  ports:
  - name: client
    port: 2181
    targetPort: client
---
apiVersion: v1
kind: Service
metadata:
  name: minio
  namespace: dx-data
  labels:
    app: minio
spec:
  selector:
    app: minio
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: v1
kind: Service
metadata:
  name: kafka
  namespace: dx-data
  labels:
    app: kafka
spec:
  clusterIP: None
  selector:
    app: kafka
  ports:
  - name: broker
    port: 9092
    targetPort: broker
---
apiVersion: v1
kind: Service
metadata:
  name: event-spooler
  namespace: dx-data
  labels:
    app: event-spooler
spec:
  selector:
    app: event-spooler
  ports:
  - name: http
    port: 80
    targetPort: http
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
  namespace: dx-data
  labels:
    app: postgres
spec:
  replicas: 1
  serviceName: postgres
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: postgres
  template:
    metadata:
      labels:
        app: postgres
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: postgres
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 5432 -h /www || exit 1
          echo "$(now) INFO listening on :5432"
          while :; do
            echo "$(now) [27] LOG:  checkpoint complete: wrote 12 buffers (0.1%)"
            sleep 30 & wait $!
          done
        ports:
        - name: postgres
          containerPort: 5432
        readinessProbe:
          httpGet:
            path: /healthz
            port: postgres
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: olap
  namespace: dx-data
  labels:
    app: olap
spec:
  replicas: 1
  selector:
    matchLabels:
      app: olap
  template:
    metadata:
      labels:
        app: olap
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: olap
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 900Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: embedder
  namespace: dx-data
  labels:
    app: embedder
spec:
  replicas: 1
  selector:
    matchLabels:
      app: embedder
  template:
    metadata:
      labels:
        app: embedder
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: embedder
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            nvidia.com/gpu: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: feature-store
  namespace: dx-data
  labels:
    app: feature-store
spec:
  replicas: 1
  selector:
    matchLabels:
      app: feature-store
  template:
    metadata:
      labels:
        app: feature-store
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector:
        disktype: nvme
      containers:
      - name: store
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: zookeeper
  namespace: dx-data
  labels:
    app: zookeeper
spec:
  replicas: 3
  serviceName: zookeeper
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: zookeeper
  template:
    metadata:
      labels:
        app: zookeeper
    spec:
      terminationGracePeriodSeconds: 1
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: zookeeper
            topologyKey: kubernetes.io/hostname
      containers:
      - name: zookeeper
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 2181 -h /www || exit 1
          echo "$(now) INFO listening on :2181"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: client
          containerPort: 2181
        readinessProbe:
          httpGet:
            path: /healthz
            port: client
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: minio
  namespace: dx-data
  labels:
    app: minio
spec:
  replicas: 1
  selector:
    matchLabels:
      app: minio
  template:
    metadata:
      labels:
        app: minio
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: minio-export
      containers:
      - name: minio
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        volumeMounts:
        - name: data
          mountPath: /data
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kafka
  namespace: dx-data
  labels:
    app: kafka
spec:
  replicas: 1
  serviceName: kafka
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app: kafka
  template:
    metadata:
      labels:
        app: kafka
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: kafka
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 9092 -h /www || exit 1
          echo "$(now) INFO listening on :9092"
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        ports:
        - name: broker
          containerPort: 9092
        readinessProbe:
          httpGet:
            path: /healthz
            port: broker
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        volumeMounts:
        - name: data
          mountPath: /data
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      storageClassName: fast-ssd
      resources:
        requests:
          storage: 1Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: event-spooler
  namespace: dx-data
  labels:
    app: event-spooler
spec:
  replicas: 1
  selector:
    matchLabels:
      app: event-spooler
  template:
    metadata:
      labels:
        app: event-spooler
    spec:
      terminationGracePeriodSeconds: 1
      volumes:
      - name: spool
        emptyDir:
          medium: Memory
          sizeLimit: 2Mi
      containers:
      - name: spooler
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          echo ok > /www/healthz
          httpd -p 8080 -h /www || exit 1
          echo "$(now) INFO listening on :8080"
          while :; do
            n=$((n + 1))
            if dd if=/dev/zero of=/var/spool/events/$n.seg bs=600k count=1 2>/dev/null; then
              echo "level=info ts=$(now) msg=\"segment written\""
            else
              rm -f /var/spool/events/$n.seg
              echo "level=error ts=$(now) msg=\"append\" err=\"write /var/spool/events/$n.seg: no space left on device\""
            fi
            sleep 7 & wait $!
          done
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /healthz
            port: http
          periodSeconds: 5
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
        volumeMounts:
        - name: spool
          mountPath: /var/spool/events
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbnailer
  namespace: dx-data
  labels:
    app: thumbnailer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: thumbnailer
  template:
    metadata:
      labels:
        app: thumbnailer
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: thumbnailer
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          trap - TERM
          while :; do
            dd if=/dev/zero bs=512k count=1 2>/dev/null >> /tmp/render.cache
            echo "$(now) INFO rendered 40 thumbnails"
            sleep 10 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
            ephemeral-storage: 16Mi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: db-backup
  namespace: dx-data
  labels:
    app: db-backup
spec:
  schedule: 17 * * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels:
            app: db-backup
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
          - name: backup
            image: localhost/workload:v1
            imagePullPolicy: IfNotPresent
            command:
            - /bin/sh
            - -c
            args:
            - |
              trap "exit 0" TERM
              now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
              echo "$(now) starting dump of orders"
              echo "pg_dump: error: aborting because of server version mismatch"
              echo "pg_dump: detail: server version: 16.2; pg_dump version: 14.11"
              exit 1
            resources:
              requests:
                cpu: 2m
                memory: 16Mi
              limits:
                memory: 64Mi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sitemap-export
  namespace: dx-data
  labels:
    app: sitemap-export
spec:
  schedule: '*/5 * * * *'
  concurrencyPolicy: Forbid
  suspend: true
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels:
            app: sitemap-export
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
          - name: export
            image: localhost/workload:v1
            imagePullPolicy: IfNotPresent
            command:
            - /bin/sh
            - -c
            args:
            - |
              trap "exit 0" TERM
              now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
              echo done
            resources:
              requests:
                cpu: 2m
                memory: 16Mi
              limits:
                memory: 64Mi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sales-report
  namespace: dx-data
  labels:
    app: sales-report
spec:
  schedule: 30 3 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels:
            app: sales-report
        spec:
          terminationGracePeriodSeconds: 1
          restartPolicy: Never
          containers:
          - name: report
            image: localhost/workload:v1
            imagePullPolicy: IfNotPresent
            command:
            - /bin/sh
            - -c
            args:
            - |
              trap "exit 0" TERM
              now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
              if [ -n "$REPORT_DATE" ]; then
                echo "ValueError: time data '$REPORT_DATE' does not match format '%Y-%m-%d'"
                exit 1
              fi
              echo "$(now) report written, 0 errors"
            resources:
              requests:
                cpu: 2m
                memory: 16Mi
              limits:
                memory: 64Mi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: legacy-etl
  namespace: dx-data
  labels:
    app: legacy-etl
spec:
  replicas: 0
  selector:
    matchLabels:
      app: legacy-etl
  template:
    metadata:
      labels:
        app: legacy-etl
    spec:
      terminationGracePeriodSeconds: 1
      containers:
      - name: etl
        image: localhost/workload:v1
        imagePullPolicy: IfNotPresent
        command:
        - /bin/sh
        - -c
        args:
        - |
          trap "exit 0" TERM
          now() { date -u +%Y-%m-%dT%H:%M:%SZ; }
          while :; do
            echo "$(now) INFO heartbeat"
            sleep 60 & wait $!
          done
        resources:
          requests:
            cpu: 2m
            memory: 16Mi
          limits:
            memory: 64Mi
